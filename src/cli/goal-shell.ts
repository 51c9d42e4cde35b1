import { resolve } from "node:path";
import { isatty } from "node:tty";
import {
  type CopilotArgs,
  readCopilotArgs,
  refuseRemote,
  splitArgs,
  withConfigDir,
  withoutFlags,
} from "../agent/copilot/arguments";
import { configKeepsRunning } from "../config/keep-running";
import { UsageError } from "../goal/errors";
import { pinHome } from "../store/custom-home";
import type { ShellOptions } from "../tui/options";
import { ignoreClosedPipes } from "./closed-pipes";
import { readShellArguments, type ShellArguments } from "./goal-shell-arguments";
import { runDirectly } from "./goal-shell-direct";
import { printFailure } from "./output";

/** Each mode is imported only when it is chosen, so that Copilot starts before the rest of goal-shell has loaded. */
export async function goalShell(argv: readonly string[], env: NodeJS.ProcessEnv = process.env): Promise<number> {
  try {
    pinHome(env);
    // A subcommand's flags are its own, even those that are spelt like ours.
    if (splitArgs(argv.slice(0, 1))[0]?.name === null && argv[0] !== "--") return await runDirectly(argv, env);
    const args = readShellArguments(argv);
    if (args.demo) return await (await import("./goal-shell-demo")).runDemo(args, env);
    const copilot = readCopilotArgs(args.copilotArgs, env);
    const hasGoal = args.objective !== undefined || args.goalFile !== undefined || args.backlog !== undefined;
    const wantsGoal = hasGoal || Object.keys(args.options).length > 0;
    if (copilot.direct) {
      if (wantsGoal) refuseRemote(copilot);
      if (wantsGoal) refuseStrayWord(args.copilotArgs);
      return await runDirectly(args.copilotArgs, env);
    }
    if (copilot.prompt === null && isatty(0) && isatty(1))
      return await interactive(args, copilot, withConfigDir(env, args.copilotArgs));
    if (!wantsGoal) return await runDirectly(args.copilotArgs, env);
    return await headless(args, copilot.prompt, env);
  } catch (error) {
    return printFailure(error, false);
  }
}

async function interactive(args: ShellArguments, copilot: CopilotArgs, env: NodeJS.ProcessEnv): Promise<number> {
  const goal = await goalOf(args);
  let place = { cwd: resolve(copilot.directory ?? "."), startDir: process.cwd(), copilotArgs: args.copilotArgs };
  if (copilot.worktree) {
    const { prepareWorktree } = await import("../agent/copilot/worktree");
    const cwd = await prepareWorktree(args.copilotArgs, place.cwd, env);
    process.stderr.write(`Working in the worktree ${cwd}\n`);
    place = { cwd, startDir: cwd, copilotArgs: withoutFlags(args.copilotArgs, ["-C", "--worktree"]) };
  }
  const backlog = args.backlog
    ? await (await import("./goal-shell-backlog")).backlogOf(args.backlog, args, place.cwd, env)
    : undefined;
  const options: ShellOptions = { env, ...place, options: args.options, theme: args.theme, goal, backlog };
  const exitCode =
    (args.keepRunning ?? (await configKeepsRunning(options)))
      ? await (await import("../tui/kept/start-kept")).startKeptShell(options)
      : (await (await import("../tui/start")).startShell(options)).exitCode;
  // Before the app, this would be cleared from the screen unread.
  (await import("./outdated-install")).warnOfOutdatedInstall(env);
  return exitCode;
}

async function headless(args: ShellArguments, prompt: string | null, env: NodeJS.ProcessEnv): Promise<number> {
  const { objective, goalFile, options } = args;
  ignoreClosedPipes();
  if (args.backlog !== undefined) {
    throw new UsageError("--backlog needs a terminal and no -p. With no screen, use `goalctl backlog run FILE`.");
  }
  if (args.keepRunning) {
    throw new UsageError(
      "--keep-running needs a terminal and no -p. For a goal with no screen, use `goalctl run --background`.",
    );
  }
  if (prompt !== null && (objective ?? goalFile) !== undefined) {
    throw new UsageError("With a goal flag, the text of -p is the objective. Give one of -p, --goal and --goal-file.");
  }
  if ((prompt ?? objective ?? goalFile) === undefined) {
    throw new UsageError(
      "With no terminal, goal flags need an objective. Add --goal TEXT, --goal-file PATH or -p TEXT.",
    );
  }
  const { run } = await import("./verbs/run");
  const copilotArgs = withoutFlags(args.copilotArgs, ["--prompt"]);
  return run({ objective: prompt ?? objective, goalFile, options, copilotArgs }, env);
}

async function goalOf({ objective, goalFile }: ShellArguments): Promise<ShellOptions["goal"]> {
  if (goalFile === undefined) return objective === undefined ? undefined : { objective, options: {} };
  const { readGoalFile } = await import("../config/goal-file");
  return readGoalFile(goalFile);
}

/** `--check npm test` leaves `test` over, which Copilot would take for a subcommand. */
function refuseStrayWord(copilotArgs: readonly string[]): void {
  const parsed = splitArgs(copilotArgs);
  if (parsed.some(({ name }) => name === "--help" || name === "--version")) return;
  const stray = parsed.find(({ name, words }) => name === null && words[0] !== "--")?.words[0];
  throw new UsageError(
    stray === undefined
      ? "A goal cannot be held in Copilot's server modes. Leave out the goal flags."
      : `"${stray}" belongs to no flag. Put quotes round a value with spaces, and give the objective as --goal TEXT.`,
  );
}

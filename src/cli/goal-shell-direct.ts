import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { version } from "../../package.json";
import { splitArgs } from "../agent/copilot/arguments";
import { locateCopilot } from "../agent/copilot/locate";
import { flagGroups } from "../config/flag-groups";
import { GoalError, messageOf } from "../goal/errors";
import { ignoreClosedPipes } from "./closed-pipes";

const SIGNALS = ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP"] as const;
const EXTRAS = [
  ["--goal TEXT", "Start on this goal"],
  ["--goal-file PATH", "Start on the goal in this file"],
  ["--backlog FILE", "Work through a list of goals; `goalctl backlog --help` has its other flags"],
  ["--keep-running", "Go on when the terminal closes; `goalctl attach` brings the shell back"],
  ["--demo", "Watch an example goal run, with a scripted model: offline and free. With --backlog, three goals"],
  ["--theme NAME", "The panes' colours: auto, dark, light, high-contrast or your own"],
];

/** Runs Copilot on this process's stdio with nothing added, and exits with the same code or signal. */
export async function runDirectly(args: readonly string[], env: NodeJS.ProcessEnv): Promise<number> {
  const parsed = splitArgs(args);
  const isTopLevel = parsed.every(({ name }) => name !== null);
  const asks = (flag: string): boolean => isTopLevel && parsed.some(({ name }) => name === flag);
  try {
    return await runCopilot(args, env);
  } finally {
    ignoreClosedPipes();
    if (asks("--help") || args.join() === "help") process.stdout.write(helpNote());
    // Scripts read Copilot's version from stdout.
    else if (asks("--version")) process.stderr.write(`goal-shell ${version}\n`);
  }
}

async function runCopilot(args: readonly string[], env: NodeJS.ProcessEnv): Promise<number> {
  const copilot = locateCopilot(env, process.cwd());
  const child = spawn(copilot.command, [...copilot.args, ...args], { stdio: "inherit", env });
  const forward = (signal: NodeJS.Signals): void => {
    // The terminal already sends these to Copilot, which would take a forwarded copy for a second Ctrl+C.
    const fromKeyboard = (signal === "SIGINT" || signal === "SIGQUIT") && process.stdin.isTTY;
    if (!fromKeyboard) child.kill(signal);
  };
  for (const signal of SIGNALS) process.on(signal, forward);
  const [code, signal] = (await once(child, "exit")
    .catch((error: unknown) => {
      throw new GoalError(`Copilot could not be started (${messageOf(error)}). Check GOAL_SHELL_COPILOT and PATH.`);
    })
    .finally(() => {
      for (const signal of SIGNALS) process.off(signal, forward);
    })) as [number, null] | [null, NodeJS.Signals];
  if (signal === null) return code;
  process.kill(process.pid, signal);
  return 128 + constants.signals[signal];
}

function helpNote(): string {
  const row = ([flag = "", text]: readonly string[]): string => `  ${flag.padEnd(30)} ${text}`;
  const groups = flagGroups().flatMap(({ title, flags }) => [
    `\n${title}:`,
    ...flags.map(({ flag, valueName, description }) => row([`${flag} ${valueName ?? ""}`, description])),
  ]);
  return [
    "",
    `goal-shell ${version} runs Copilot with all of the above, and holds it to a goal.`,
    "Inside, Ctrl+] g opens a goal and Ctrl+] ? lists the keys. See also `goalctl --help`.",
    "",
    ...EXTRAS.map(row),
    ...groups,
    "",
  ].join("\n");
}

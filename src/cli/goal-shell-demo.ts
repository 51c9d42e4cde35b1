import { isatty } from "node:tty";
import { locateCopilot } from "../agent/copilot/locate";
import { DEMO_SENTENCE } from "../demo/backlog-story";
import { startDemo } from "../demo/demo";
import { DEMO_CHECK, DEMO_OBJECTIVE } from "../demo/project";
import { UsageError } from "../goal/errors";
import { stateHome } from "../store/home";
import { findGoal } from "../store/lookup";
import type { ShellOptions } from "../tui/options";
import { startShell } from "../tui/start";
import type { ShellArguments } from "./goal-shell-arguments";
import { note } from "./output";
import { backlog } from "./verbs/backlog/backlog";
import { plan } from "./verbs/plan";
import { receipt } from "./verbs/receipt";
import { run } from "./verbs/run";

/** The demo waits this long before each step, so that a person can read it. */
const PACE_MS = 2200;
/** And this long before it starts its plan. */
const PLAN_SHOWN_MS = 7000;
const BANNER = "DEMO · the model is scripted";

/** Runs the real Copilot CLI against a scripted model, in a temporary project and home. */
export async function runDemo(args: ShellArguments, inherited: NodeJS.ProcessEnv): Promise<number> {
  if (args.objective !== undefined || args.goalFile !== undefined) {
    throw new UsageError("The demo has a goal of its own. Leave out --goal and --goal-file.");
  }
  if (args.keepRunning) throw new UsageError("The demo ends with its terminal. Leave out --keep-running.");
  // Copilot is located from the current folder, since the temporary project has none installed.
  const copilot = locateCopilot(inherited, process.cwd());
  const hasScreen = isatty(0) && isatty(1);
  const withBacklog = args.backlog !== undefined;
  const demo = await startDemo(hasScreen ? PACE_MS : 0, inherited, withBacklog);
  const env = { ...demo.env, GOAL_SHELL_COPILOT: copilot.args[0] ?? copilot.command };
  const options = { check: [DEMO_CHECK], maxCredits: 30, ...args.options };
  // The script's only tools are a few edits inside the temporary project.
  const copilotArgs = ["--allow-all-tools", ...args.copilotArgs];
  const cwd = demo.project;
  try {
    if (withBacklog) {
      const exitCode = await runBacklogDemo(args, { env, cwd, copilotArgs }, hasScreen);
      note("\nThe demo's backlog is removed now, so the commands above will not find it.");
      return exitCode;
    }
    const goal = { objective: DEMO_OBJECTIVE, options: {} };
    if (!hasScreen) note("Demo: the real Copilot CLI with a scripted model, offline, in a temporary project.");
    const exitCode = hasScreen
      ? (await startShell({ env, cwd, copilotArgs, options, goal, banner: BANNER, theme: args.theme })).exitCode
      : await run({ objective: DEMO_OBJECTIVE, options, copilotArgs, cwd }, env);
    if (findGoal(stateHome(env), { cwd, fallBackToLatest: true })?.status === "complete") {
      note("\nThe demo's goal is removed when it ends, so here is that receipt:\n");
      await receipt({ flags: { cwd }, json: false, env });
    }
    return exitCode;
  } finally {
    demo.close();
  }
}

async function runBacklogDemo(args: ShellArguments, place: ShellOptions, hasScreen: boolean): Promise<number> {
  const { env, cwd } = place;
  const { options, theme } = args;
  if (hasScreen) {
    const given = { objective: DEMO_SENTENCE, startAfterMs: PLAN_SHOWN_MS };
    return (await startShell({ ...place, options, plan: given, banner: "SCRIPTED DEMO", theme })).exitCode;
  }
  note("Demo: the real Copilot CLI with a scripted model, offline, in a temporary project.");
  note(`\n$ goalctl plan "${DEMO_SENTENCE}" --run --accept-checks`);
  const shared = { options: {}, copilotArgs: [], json: false, env };
  const flags = {
    jobs: args.jobs,
    totalCredits: args.totalCredits,
    totalTime: args.totalTime,
    cwd,
    run: true,
    acceptChecks: true,
  };
  const asked = { verb: "plan", operands: [DEMO_SENTENCE], flags, options, copilotArgs: [...place.copilotArgs] };
  const exitCode = await plan({ ...shared, ...asked }, ["plan", "--accept-checks"]);
  note("\n$ goalctl backlog review");
  await backlog({ ...shared, verb: "backlog", operands: ["review"], flags: { cwd } });
  return exitCode;
}

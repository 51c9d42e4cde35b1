// Imports little, so that Copilot is starting while the rest of the shell loads.
import { statSync } from "node:fs";
import { UsageError } from "../goal/errors";
import type { GoalDraft, GoalOptions, SuggestedCheck } from "../goal/settings";
import type { GoalView } from "../goal/view";
import { CopilotLauncher } from "./copilot-launcher";

export interface ShellOptions {
  /** The whole environment, for Copilot, the checks and our own folders. */
  env: NodeJS.ProcessEnv;
  /** The root of the goals. */
  cwd: string;
  /** Where Copilot is started, if its `-C` takes it to `cwd` from elsewhere. */
  startDir?: string;
  copilotArgs: readonly string[];
  /** Goal flags: the terms of `goal`, and the defaults of every later one. */
  options?: GoalOptions;
  /** Started at once. If it suggests commands, the person is asked first. */
  goal?: GoalDraft & { suggested?: SuggestedCheck[] };
  theme?: string;
  /** A label that stays in the panes. */
  banner?: string;
  /** Hears of the goal whenever what is shown of it changes. */
  onGoal?(goal: GoalView | null): void;
  /** Aborting ends Copilot and the shell, as SIGTERM does, but with Copilot's exit code. */
  signal?: AbortSignal;
}

export interface ShellResult {
  exitCode: number;
  /** The goal that was on show at the end. */
  goal: GoalView | null;
}

/** Runs the interactive app on this process's terminal. Resolves once Copilot has ended and the terminal is restored. */
export async function startShell(options: ShellOptions): Promise<ShellResult> {
  if (!statSync(options.cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError(`${options.cwd} is not a folder.`);
  }
  const loadSetup = async (): Promise<import("./setup").Setup> => (await import("./setup")).loadSetup(options);
  // A goal's model may come from the config. Without a goal, nothing in the config decides how Copilot starts.
  const early = options.goal && (await loadSetup());
  const launcher = new CopilotLauncher(options);
  try {
    const child = launcher.start({ ...early?.config.options, ...options.options }.builderModel ?? null);
    const [setup, { runApp }] = await Promise.all([early ?? loadSetup(), import("./app")]);
    return await runApp({ options, setup, launcher, child });
  } finally {
    await launcher.close();
  }
}

import type { BacklogOptions } from "../backlog/run-backlog";
import type { GoalDraft, GoalOptions, SuggestedCheck } from "../goal/settings";
import type { GoalView } from "../goal/view";
import type { ShellState } from "./kept/records";

/** A goal from the command line. The person is asked before any of its suggested commands runs. */
export type GivenGoal = GoalDraft & { suggested?: SuggestedCheck[] };

export type GivenBacklog = Pick<
  BacklogOptions,
  "branch" | "list" | "acceptChecks" | "jobs" | "totalCredits" | "totalTime" | "command"
> & {
  /** Goal flags beyond the shell's own. */
  options?: GoalOptions;
  /** The list's real path. */
  file?: string;
  /** For the demo: the board opens by itself when a run ends. */
  endsOnBoard?: boolean;
};

export interface ShellOptions {
  /** The whole environment, for Copilot, the checks and our own folders. */
  env: NodeJS.ProcessEnv;
  cwd: string;
  /** The folder that Copilot is started in, if its `-C` flag takes it to `cwd` from elsewhere. */
  startDir?: string;
  copilotArgs: readonly string[];
  /** The goal flags. They apply to `goal`, and are the defaults of every later goal. */
  options?: GoalOptions;
  goal?: GivenGoal;
  backlog?: GivenBacklog;
  /** For the demo: this is planned at once, and the plan starts by itself once it has been shown for so long. */
  plan?: { objective: string; startAfterMs: number };
  theme?: string;
  /** A label that stays in the panes. */
  banner?: string;
  /** Is told what the shell is doing, whenever that may have changed. */
  onState?(state: ShellState): void;
  /** Aborting ends Copilot and the shell as SIGTERM does, but with Copilot's exit code. */
  signal?: AbortSignal;
}

export interface ShellResult {
  exitCode: number;
  goal: GoalView | null;
}

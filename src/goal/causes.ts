import { GoalError } from "./errors";
import type { Basis, Outcome } from "./records";

const review = ["review", "Needs your review: {}."] as const;

/** Each code for why a goal stopped, with its outcome and its sentence. `{}` stands for the detail. */
const STOPS = {
  "paused-by-person": ["interrupted", "Paused by you."],
  "stopped-by-person": ["interrupted", "Stopped by you. {}"],
  "turn-interrupted": ["interrupted", "Paused: you interrupted Copilot."],
  rewound: ["interrupted", "Paused: you rewound the conversation."],
  "session-changed": ["interrupted", "Paused: Copilot moved to another session. Resume to carry the goal over."],
  "folder-changed": ["interrupted", "Paused: Copilot moved to another folder. Resume to carry the goal over."],
  "other-goal": ["interrupted", "Paused: you turned to another goal."],
  cleared: ["interrupted", "The goal was cleared."],
  "shell-closed": ["interrupted", "Paused: goal-shell was closed."],
  "copilot-closed": ["interrupted", "Paused: Copilot was closed."],
  "copilot-never-started": ["interrupted", "{}"],
  "not-running": ["interrupted", "Paused: neither goal-shell nor `goalctl run` was running it."],
  "handing-over": ["interrupted", "Paused: the goal is {}."],
  "workers-stopped": ["interrupted", "Paused: every worker was stopped."],
  interrupted: ["interrupted", "{}"],

  "credit-limit": ["exhausted", "Limit reached: {}; raise --max-credits to go on."],
  "time-limit": ["exhausted", "Limit reached: {} of active time; raise --max-time to go on."],
  "pass-limit": ["exhausted", "Limit reached: {}; raise --max-passes to go on."],
  "shared-pass-limit": ["exhausted", "The workers have used all of the goal's passes; raise --max-passes to go on."],
  quota: ["exhausted", "Copilot's quota is spent: {}"],
  "usage-limit": [
    "exhausted",
    "Copilot's usage limit resets in {}. That is past --max-time, so resume then, or raise --max-time to wait for it.",
  ],
  "hook-limit": [
    "exhausted",
    "Paused: Copilot lets a hook refuse only {} stops in a row, and the goal is not done. goal-shell and `goalctl run` have no such cap.",
  ],

  "no-progress": ["stalled", "Stalled: {}"],
  "turn-cut-short": ["stalled", "Stalled: {}."],

  "agent-blocked": ["blocked", "Blocked: {}"],
  "blocked-by-person": ["blocked", "Blocked: {}"],
  wall: ["blocked", "Blocked: {}"],
  "landing-conflict": ["blocked", "Blocked: {}"],

  "no-basis": review,
  "no-logic": review,
  "below-min-basis": review,
  "written-to-test": review,
  "hidden-check-failed": review,
  "hidden-check-unusable": review,
  "tests-changed": review,
  "flaky-check": review,
  "old-server": review,
  "outside-paths": review,
  "holds-secret": review,
  "conflict-markers": review,
  "needs-ignored-file": review,
  "syntax-error": review,
  "edited-package": review,
  "inspector-undecided": review,
  "files-unreadable": review,
  "needs-review": review,

  "check-setup": ["error", "{}"],
  "signed-out": ["error", "{}"],
  "copilot-policy": [
    "error",
    "A policy of your organisation or plan refuses Copilot ({}). Signing in again will not help: ask your Copilot administrator to allow Copilot CLI and this model, then resume.",
  ],
  "sandbox-unusable": ["error", "{}"],
  "copilot-missing": ["error", "{}"],
  "copilot-usage": ["error", "{}"],
  "copilot-failed": ["error", "Copilot failed: {}"],
  "context-full": [
    "error",
    "The model's context keeps filling up, in new sessions too ({}). Choose a larger one with --builder-model, or shorten the goal.",
  ],
  "copilot-crashed": ["error", "Copilot crashed {}"],
  "prompt-undelivered": ["error", "Copilot did not take the prompt in {} tries. Run `goalctl doctor`, then resume."],
  "screen-unrecognised": [
    "error",
    "Copilot's screen is not recognised, so no prompt can be sent safely. Run `goalctl doctor`.",
  ],
  "workers-failed": ["error", "No worker could run: {}"],
  "process-died": ["error", "The process that ran the goal ended unexpectedly. It may have been killed."],
  error: ["error", "{}"],

  cancelled: ["cancelled", "Cancelled{}"],
} as const satisfies Record<string, readonly [Outcome, string]>;

export type StopCause = keyof typeof STOPS;
export const STOP_CAUSES = Object.keys(STOPS) as StopCause[];

/** The code behind a goal's `reason`. A complete goal's code is its basis. */
export type Cause = StopCause | Basis;

/** The event that stops a goal. The sentence is stored too, so that rewording it never changes an old record. */
export interface Stop {
  type: "stopped";
  cause: StopCause;
  outcome: Outcome;
  reason: string;
  check?: string;
}

export function stopFor(cause: StopCause, detail: string = ""): Stop {
  const [outcome, sentence] = STOPS[cause];
  return { type: "stopped", cause, outcome, reason: sentence.replace("{}", () => detail) };
}

const LABELS: Partial<Record<Outcome | Basis, string>> = {
  interrupted: "Paused",
  exhausted: "Paused",
  blocked: "Blocked",
  stalled: "Stalled",
  review: "Needs your review",
  cancelled: "Cancelled",
  proved: "Proved",
  tested: "Tested",
  inspected: "Inspected",
};

/** The reason without its leading label, for a place that shows the status already. */
export function unlabelled({
  outcome,
  cause,
  reason,
}: {
  outcome: Outcome | null;
  cause: Cause | null;
  reason: string;
}): string {
  const label = `${LABELS[(outcome === "achieved" ? cause : outcome) as Outcome | Basis]}: `;
  return reason.startsWith(label) ? reason.slice(label.length) : reason;
}

export class StopError extends GoalError {
  readonly stop: Stop;

  constructor(cause: StopCause, detail?: string) {
    const stop = stopFor(cause, detail);
    super(stop.reason);
    this.stop = stop;
  }
}

/** A goal stopped before any work, because one of its checks cannot start or does not end. */
export class SetupError extends StopError {
  readonly check: string | null;

  constructor({ reason, faultyCheck }: { reason: string; faultyCheck: string | null }) {
    super("check-setup", reason);
    this.check = faultyCheck;
  }
}

import type { Tone } from "../../config/theme";
import type { Todo } from "../../goal/activity";
import type { QueueItem } from "../../goal/records";
import type { CheckState, GoalView, WorkerView } from "../../goal/view";
import { statusWord } from "../../goal/view-words";
import { bold, type Line, type Span, span } from "../draw/lines";

/** Each state has its own shape or word, so that colour is never the only sign. */
export type Mark = readonly [shape: string, tone: Tone];

export const CHECK_MARKS: Readonly<Record<CheckState, Mark>> = {
  unrun: ["○", "muted"],
  running: ["◐", "accent"],
  pass: ["✓", "success"],
  fail: ["✗", "danger"],
  flaky: ["≈", "warning"],
  timeout: ["✗", "danger"],
  stale: ["◌", "muted"],
};

export const WORKER_MARKS: Readonly<Record<WorkerView["state"], Mark>> = {
  starting: ["○", "muted"],
  working: ["◐", "accent"],
  won: ["✓", "success"],
  lost: ["–", "muted"],
  stopped: ["■", "muted"],
  failed: ["✗", "danger"],
};

export const TODO_MARKS: Readonly<Record<Todo["status"], Mark>> = {
  pending: ["○", "muted"],
  in_progress: ["◐", "accent"],
  done: ["✓", "success"],
  blocked: ["!", "danger"],
};

export const STATUS_MARKS: Readonly<Record<GoalView["status"], Mark>> = {
  draft: ["○", "muted"],
  active: ["●", "accent"],
  paused: ["■", "warning"],
  blocked: ["!", "danger"],
  review: ["◆", "warning"],
  complete: ["✓", "success"],
  cancelled: ["–", "muted"],
};

export function mark([shape, tone]: Mark): Span {
  return span(`${shape} `, tone);
}

export function itemMark({ state, kind }: QueueItem): Mark {
  if (state !== "open") return state === "done" ? ["✓", "success"] : ["–", "muted"];
  if (kind === "task") return ["○", "muted"];
  return kind === "issue" ? ["◆", "warning"] : ["!", "danger"];
}

export function statusBadge(goal: GoalView): Line {
  const [shape, tone] = STATUS_MARKS[goal.status];
  return [bold(`${shape} ${statusWord(goal)}`, tone)];
}

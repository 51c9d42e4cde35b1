import { audit } from "../goal/audit";
import { checkViews } from "../goal/check-state";
import type { EventOf, NewEvent } from "../goal/events";
import { currentSnapshot, type Goal, openItems } from "../goal/goal";
import { oneLine } from "../goal/text";
import { spentLimit } from "./limits";

export const STALL_PASSES = 3;
export const FRUITLESS_PASSES = 8;
const WAIT_AFTER_WALL_MS = 10_000;

export type Halt = Omit<EventOf<"stopped">, "at">;

/** The account of the pass that is ending. Words, checkpoints and a return to earlier files are not progress. */
export function passEnd(goal: Goal, wall: string | null, note: string): NewEvent {
  const snapshot = currentSnapshot(goal);
  const edited = snapshot !== null && !goal.progress.seenSnapshots.has(snapshot);
  const progress = edited || goal.progress.readThisPass;
  return { type: "pass-ended", note, progress, edited, wall: progress ? null : wall, gaps: countGaps(goal) };
}

/** Why no further pass may begin, if there is a reason. `lastWords` is the agent's last message. */
export function haltBeforePass(goal: Goal, lastWords: string): Halt | undefined {
  if (goal.progress.walls >= goal.settings.maxWalls && goal.progress.lastWall !== null) {
    return { type: "stopped", outcome: "blocked", reason: `Blocked: ${goal.progress.lastWall}` };
  }
  // A wall outranks a stall: it gets its full count of tries.
  if (goal.progress.idlePasses >= STALL_PASSES && goal.progress.lastWall === null) {
    const said = lastWords.trim() === "" ? "." : `; the agent last said "${oneLine(lastWords, 200)}"`;
    return {
      type: "stopped",
      outcome: "stalled",
      reason: `Stalled: ${goal.progress.idlePasses} passes made no progress${said}`,
    };
  }
  return spentLimit(goal);
}

export function waitBeforePass({ settings, progress: { lastWall } }: Goal): number {
  return settings.interval ?? (lastWall === null ? 0 : WAIT_AFTER_WALL_MS);
}

export function needsNewApproach(goal: Goal): boolean {
  return goal.progress.idlePasses === STALL_PASSES - 1 || goal.progress.fruitlessPasses >= FRUITLESS_PASSES;
}

/** Failing tests, open items and failing audit lines together. */
function countGaps(goal: Goal): number {
  const failing = checkViews(goal).filter((check) => check.state !== "pass");
  const tests = failing.reduce((sum, check) => sum + 1 + (check.counts?.failed ?? 0), 0);
  const lines = audit(goal).findings.filter(({ settledBy, line }) => settledBy === "agent" && line !== "claim");
  return tests + openItems(goal).length + lines.length;
}

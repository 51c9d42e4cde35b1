import { audit } from "../goal/audit";
import { checkViews } from "../goal/check-state";
import type { NewEvent } from "../goal/events";
import { currentSnapshot, type Goal, openItems } from "../goal/goal";
import { measureImproved } from "../goal/measure";

export const STALL_PASSES = 3;
export const FRUITLESS_PASSES = 8;

/** The event that ends the open pass. Progress is files not seen before, a first read of one, or a better number. */
export function passEnd(goal: Goal, wall: string | null, note: string): NewEvent {
  const snapshot = currentSnapshot(goal);
  const edited = snapshot !== null && !goal.progress.seenSnapshots.has(snapshot);
  const improved = measureImproved(goal);
  const progress = edited || improved || goal.progress.readThisPass;
  return {
    type: "pass-ended",
    note,
    progress,
    edited,
    ...(improved && { improved }),
    wall: progress ? null : wall,
    gaps: countGaps(goal),
  };
}

export function needsNewApproach({ progress }: Goal): boolean {
  return progress.idlePasses === STALL_PASSES - 1 || progress.fruitlessPasses >= FRUITLESS_PASSES;
}

/** Adds up the failing tests, the open items and the failing audit lines. */
function countGaps(goal: Goal): number {
  const failing = checkViews(goal).filter((check) => check.state !== "pass");
  const tests = failing.reduce((sum, check) => sum + 1 + (check.counts?.failed ?? 0), 0);
  const lines = audit(goal).findings.filter(({ settledBy, line }) => settledBy === "agent" && line !== "claim");
  return tests + openItems(goal).length + lines.length;
}

import type { SnapshotId } from "./evidence";
import { currentSnapshot, type Goal } from "./goal";
import { compareMeasures } from "./measure";
import { commandsOf } from "./settings";

export interface PassFiles {
  /** 0 is the baseline. */
  pass: number;
  snapshot: SnapshotId;
}

/** The files at the baseline, and at the end of each pass that has a snapshot. */
export function filesByPass({ evidence, history }: Goal): PassFiles[] {
  const passes = history.flatMap(({ kind, pass, to }) =>
    kind === "pass" && to !== null ? { pass, snapshot: to } : [],
  );
  return evidence.baseline === null ? passes : [{ pass: 0, snapshot: evidence.baseline.snapshot }, ...passes];
}

/** The best files so far: intact checks first, then the best measure or the fewest failing tests, then the latest. */
export function bestPass(goal: Goal): PassFiles | undefined {
  return filesByPass(goal).reduce<PassFiles | undefined>(
    (best, next) => (best !== undefined && compare(goal, best.snapshot, next.snapshot) < 0 ? best : next),
    undefined,
  );
}

/** The best pass of a goal that stopped short, if it is known to be better than the files that the goal stopped on. */
export function betterPass(goal: Goal): number | null {
  const current = currentSnapshot(goal);
  // Work that waits for review may have changed a test with good reason, which is for the person to judge.
  if (goal.outcome === null || goal.outcome === "achieved" || goal.outcome === "review" || current === null)
    return null;
  const best = bestPass(goal);
  const isKnown = Number.isFinite(standing(goal, current).failing);
  return best !== undefined && isKnown && compare(goal, best.snapshot, current) < 0 ? best.pass : null;
}

/** Negative when `one` is better. Files on which a check never ran come last. */
function compare(goal: Goal, one: SnapshotId, other: SnapshotId): number {
  const [a, b] = [standing(goal, one), standing(goal, other)];
  return Number(b.intact) - Number(a.intact) || compareMeasures(goal, one, other) || a.failing - b.failing || 0;
}

/** A check that ran fewer tests than at the baseline is not intact, since deleting tests lowers the failures too. */
function standing({ goingBack, evidence, settings }: Goal, snapshot: SnapshotId): { intact: boolean; failing: number } {
  const before = goingBack.results.get(evidence.baseline?.snapshot ?? "");
  let intact = !goingBack.weakened.has(snapshot);
  let failing = 0;
  for (const command of commandsOf(settings)) {
    const result = goingBack.results.get(snapshot)?.get(command);
    failing += result?.failing ?? Number.POSITIVE_INFINITY;
    intact &&= (result?.ran ?? 0) >= (before?.get(command)?.ran ?? 0);
  }
  return { intact, failing };
}

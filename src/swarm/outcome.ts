import { audit, conclusion } from "../goal/audit";
import { type Stop, type StopCause, stopFor } from "../goal/causes";
import type { Goal } from "../goal/goal";
import type { Outcome } from "../goal/records";
import { hasPassed, type KeptPatch } from "../landing/kept-patches";
import { spentLimit } from "../policy/limits";

/** The swarm reports the first of these that a worker met, since earlier ones tell the person more about what to do. */
const OUTCOME_PRIORITY: readonly Outcome[] = ["blocked", "exhausted", "stalled", "error"];

/** Picks the work that passed. Failing that, it picks the work in review with intact checks and the fewest gaps. */
export function bestWork(works: readonly KeptPatch[]): KeptPatch | undefined {
  const penalty = ({ goal }: KeptPatch): number =>
    audit(goal).findings.reduce((sum, { ok, line }) => sum + (ok ? 0 : line === "integrity" ? 10 : 1), 0);
  const inReview = works.filter(({ goal }) => conclusion(goal) !== undefined);
  return works.find(hasPassed) ?? inReview.sort((a, b) => penalty(a) - penalty(b))[0];
}

/** Explains why the swarm stops with nothing to land. `faults` are the errors of workers that could not run. */
export function stopOf(parent: Goal, works: readonly KeptPatch[], faults: readonly string[]): Stop {
  const limit = spentLimit(parent);
  const cutShort = works.some(({ goal }) => goal.outcome === "exhausted" || goal.outcome === "interrupted");
  if (limit !== undefined && (cutShort || works.length + faults.length === 0)) return limit;
  for (const outcome of OUTCOME_PRIORITY) {
    const work = works.find(({ goal }) => goal.outcome === outcome);
    if (work !== undefined)
      return { ...stopFor(work.goal.cause as StopCause), reason: `${work.goal.reason} (${work.name})` };
  }
  const [fault] = faults;
  return fault === undefined ? stopFor("workers-stopped") : stopFor("workers-failed", fault);
}

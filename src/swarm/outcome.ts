// What a swarm has to show when no worker has won. Pure.
import { audit, conclusion } from "../goal/audit";
import type { Goal } from "../goal/goal";
import type { Outcome } from "../goal/records";
import { spentLimit } from "../policy/limits";
import type { Work } from "./kept-work";

export interface Stop {
  outcome: Outcome;
  reason: string;
}

/** Most useful first: each of these tells the person more of what to do than the next. */
const BY_USE: readonly Outcome[] = ["blocked", "exhausted", "stalled", "error"];

/** Whether its claim stood when it stopped, even if a limit came before the claim was sealed. */
export function hasPassed({ goal }: Work): boolean {
  return goal.status === "complete" || conclusion(goal)?.type === "completed";
}

/** The work that passed, or else that which is most worth a person's look: sound checks first, then fewest gaps. */
export function bestWork(works: readonly Work[]): Work | undefined {
  const doubts = ({ goal }: Work): number =>
    audit(goal).findings.reduce((sum, { ok, line }) => sum + (ok ? 0 : line === "integrity" ? 10 : 1), 0);
  const inReview = works.filter(({ goal }) => conclusion(goal) !== undefined);
  return works.find(hasPassed) ?? inReview.sort((a, b) => doubts(a) - doubts(b))[0];
}

/** Why the swarm stops with nothing to land. `faults` are of workers that could not run at all. */
export function stopOf(parent: Goal, works: readonly Work[], faults: readonly string[]): Stop {
  const limit = spentLimit(parent);
  const cutShort = works.some(({ goal }) => goal.outcome === "exhausted" || goal.outcome === "interrupted");
  if (limit !== undefined && (cutShort || works.length + faults.length === 0)) return limit;
  for (const outcome of BY_USE) {
    const work = works.find(({ goal }) => goal.outcome === outcome);
    if (work !== undefined) return { outcome, reason: `${work.goal.reason} (${work.name})` };
  }
  const [fault] = faults;
  if (fault !== undefined) return { outcome: "error", reason: `No worker could run: ${fault}` };
  return { outcome: "interrupted", reason: "Paused: every worker was stopped." };
}

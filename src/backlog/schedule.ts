// What to do next with a backlog. Nothing here reads a file or a clock.
import { formatDuration } from "../goal/duration";
import type { Goal } from "../goal/goal";
import type { Outcome } from "../goal/records";
import { creditsText, formatCredits } from "../goal/text";
import type { Backlog, Item } from "./backlog";
import { textHash } from "./hash";

/** An item's goal, for as long as its work has neither landed nor been sent back. */
export type GoalOf = (item: Item) => Goal | undefined;

export interface Ending {
  outcome: Outcome;
  reason: string;
}

export const MOST_MISSES = 3;
/** No other item would get further after one of these. */
const STOPS_ALL = new Set(["quota", "signed-out", "copilot-missing", "copilot-usage"]);

export function isWanted(item: Item): boolean {
  return item.mark === "open" && item.origin !== "removed" && !isDone(item);
}

export function isDone({ landed, doneEarlier, mark }: Item): boolean {
  return landed || doneEarlier || mark === "done";
}

/** `none` also covers an item on which more credits would be wasted until the person has acted. */
export function stepOf(item: Item, goal: Goal | undefined, { options }: Backlog): "run" | "land" | "none" {
  if (!isWanted(item) || item.skipped || item.resembles !== undefined) return "none";
  const asked = item.retry || (item.terms !== null && item.terms.text !== textHash(item));
  if (item.fault?.cause === "landing-conflict" && !asked) return "none";
  if (goal?.status === "complete") return "land";
  if (goal === undefined || asked || goal.outcome === null) return "run";
  if (goal.outcome === "interrupted" || goal.outcome === "error" || goal.cause === "quota") return "run";
  return goal.outcome === "exhausted" && item.terms?.options !== options ? "run" : "none";
}

export function hasAllItNeeds({ after }: Item, { items }: Backlog): boolean {
  return after.map((id) => items.get(id)).every((item) => item !== undefined && isDone(item));
}

/** For each item that cannot start because something that it needs is stuck, the item that it waits for. */
export function heldUp({ items }: Backlog, isStuck: (item: Item) => boolean): Map<Item, Item> {
  const dependents = new Map<string, Item[]>();
  for (const item of items.values()) {
    for (const id of isWanted(item) ? item.after : [])
      if (dependents.get(id)?.push(item) === undefined) dependents.set(id, [item]);
  }
  const held = new Map<Item, Item>();
  const stuck = [...items.values()].filter((item) => !isDone(item) && isStuck(item));
  for (const item of stuck) {
    for (const dependent of dependents.get(item.id) ?? []) {
      if (held.has(dependent)) continue;
      held.set(dependent, item);
      stuck.push(dependent);
    }
  }
  return held;
}

export function creditsOf(item: Item, goalOf: GoalOf): number {
  return Math.max(0, item.credits + (goalOf(item)?.spend.credits ?? 0));
}

/** `unrecordedMs` is running time that the journal does not have yet. */
export function totalLimitReached(backlog: Backlog, credits: number, unrecordedMs: number): Ending | undefined {
  const { totalCredits, totalTime, activeMs } = backlog;
  const reached = (what: string, flag: string): Ending => ({
    outcome: "exhausted",
    reason: `Limit reached: ${what}; raise ${flag} to go on.`,
  });
  if (totalCredits !== null && credits >= totalCredits)
    return reached(`${creditsText(credits)} spent of ${formatCredits(totalCredits)}`, "--total-credits");
  if (totalTime !== null && activeMs + unrecordedMs >= totalTime)
    return reached(`${formatDuration(totalTime)} of running time`, "--total-time");
  return undefined;
}

export function stopsAll({ cause, outcome, reason }: Goal): Ending | undefined {
  return outcome !== null && STOPS_ALL.has(cause ?? "") ? { outcome, reason } : undefined;
}

/** The cause for which the last few items all ended without landing, if there is one. */
export function repeatedMiss({ misses }: Backlog): string | undefined {
  const latest = misses.slice(-MOST_MISSES);
  return latest.length === MOST_MISSES && new Set(latest).size === 1 ? latest[0] : undefined;
}

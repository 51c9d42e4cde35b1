import type { BacklogView, ItemView } from "./board";

export function needsPerson({ next, status }: ItemView): boolean {
  return next !== null && status !== "skipped";
}

/** What needs the person, and then the rest in the list's order. */
export function reviewOrder({ items }: BacklogView): ItemView[] {
  return [...items.filter(needsPerson), ...items.filter((item) => !needsPerson(item))];
}

/** Whether the item has work to look at, or waits for a decision. */
export function isToReview(item: ItemView): boolean {
  return needsPerson(item) || item.commit !== null;
}

/** The items that a new run would take up. */
export function readyItems({ items }: BacklogView): ItemView[] {
  return items.filter(({ status, next }) => next === null && (status === "waiting" || status === "paused"));
}

/** Whether a new run would do anything. That includes the audit of a plan whose items have all landed. */
export function canGoOn(view: BacklogView): boolean {
  const awaitsAudit = view.outcome !== "achieved" && view.objective !== null && view.verdict === null;
  return view.outcome !== null && (readyItems(view).length > 0 || (awaitsAudit && !view.items.some(needsPerson)));
}

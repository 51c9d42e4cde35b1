// Where the audit of a plan's whole objective stands. Nothing here reads a file or a clock.
import type { Backlog } from "../backlog";
import type { Audit } from "../events";
import { hashOf } from "../hash";
import { isWanted } from "../schedule";

/** How often what is missing becomes one more item. */
export const MOST_GAP_ITEMS = 2;

/** Changes whenever a verdict would be about something else. */
export function auditedState({ brief, landed }: Backlog): string {
  return hashOf([brief.objective, brief.requirements, landed.map(({ landing }) => landing?.commit)]);
}

export function currentAudit(backlog: Backlog): Audit | undefined {
  return backlog.audit?.of === auditedState(backlog) ? backlog.audit : undefined;
}

/** Whether only an audit that has not been passed keeps the backlog from being complete. */
export function awaitsPass(backlog: Backlog): boolean {
  const items = [...backlog.items.values()];
  // A plan that was merged on an earlier night has been accepted as it was.
  if (backlog.landed.length === 0 && items.some(({ doneEarlier }) => doneEarlier)) return false;
  const isLeft = items.some((item) => isWanted(item) && !item.skipped);
  return backlog.brief.objective !== null && backlog.audits && !isLeft && currentAudit(backlog)?.verdict !== "pass";
}

/** A fail is kept, so that running again is no way to get a second opinion. */
export function isAuditDue(backlog: Backlog): boolean {
  return awaitsPass(backlog) && currentAudit(backlog)?.verdict !== "fail";
}

/** The verdict as a sentence, or null for a list with no objective. */
export function verdictText(backlog: Backlog, isRunning: boolean): string | null {
  const verdict = currentAudit(backlog)?.verdict;
  if (backlog.brief.objective === null) return null;
  if (verdict === "pass") return "The objective is met: the Inspector passed the whole branch.";
  if (verdict === "fail") return "The objective is not met: the Inspector found something missing.";
  if (!backlog.audits) return "The whole was not audited against the objective, because the Inspector is off.";
  if (isRunning && isAuditDue(backlog)) return "The Inspector is judging the whole branch against the objective.";
  if (verdict !== undefined) return "The objective is not known to be met: the Inspector gave no verdict.";
  return "The objective is not known to be met: the whole is audited once every item has landed.";
}

import { audit } from "../goal/audit";
import { checkViews } from "../goal/check-state";
import type { GoalEvent } from "../goal/events";
import type { Inspection, SnapshotId } from "../goal/evidence";
import { apply, fold } from "../goal/fold";
import { currentSnapshot, type Goal } from "../goal/goal";
import type { AuditLine } from "../goal/records";
import type { CheckView } from "../goal/view";

/** A change of the files, from one snapshot to another. */
export interface Step {
  from: SnapshotId;
  to: SnapshotId;
}

/** The work up to one ruling on it. */
export interface Iteration {
  verdict: "PASS" | "FAIL" | "BLOCKED";
  reason: string;
  /** What the Builder said that it did. */
  summary: string | null;
  /** The agent's changes since the iteration before, in order. The person's lie between them. */
  steps: Step[];
  /** Every change that the person has made since the baseline. */
  personSteps: Step[];
  audit: AuditLine[];
  checks: CheckView[];
  inspection: Inspection | null;
}

/**
 * The iterations that a journal holds, so that a trail can always be brought up to date from it.
 * `unwatched` are changes that were found, at those times, after nobody had been running the goal.
 */
export function iterationsOf(events: readonly GoalEvent[], unwatched: readonly (Step & { at: number })[]): Iteration[] {
  const goal = fold(events.slice(0, 1));
  const iterations: Iteration[] = [];
  const personSteps: Step[] = [];
  const due = [...unwatched];
  let steps: Step[] = [];
  let cursor: SnapshotId | undefined;
  /** The files as the agent left them, while the goal is stopped. Whatever changes after that is the person's. */
  let left: { snapshot: SnapshotId; atRest: boolean } | undefined;
  let patched = false;

  const advance = (to: SnapshotId): void => {
    const from = cursor ?? goal.evidence.baseline?.snapshot ?? to;
    if (from !== to) steps.push({ from, to });
    cursor = to;
  };
  const skip = ({ from, to }: Step): void => {
    advance(from);
    personSteps.push({ from, to });
    cursor = to;
    left &&= { snapshot: to, atRest: true };
  };
  for (const event of events.slice(1)) {
    for (const step of due.splice(0, due.filter(({ at }) => at < event.at).length)) skip(step);
    const snapshot = currentSnapshot(goal);
    const ruling = rulingOf(event, goal);
    if (event.type === "snapshot" && goal.delegated && !patched && snapshot !== null && event.files !== null) {
      skip({ from: cursor ?? snapshot, to: event.files.snapshot });
    }
    if (event.type === "patched" || event.type === "snapshot" || ruling !== undefined)
      patched = event.type === "patched";
    if (event.type === "rested" && left?.atRest === false) left = { snapshot: event.snapshot, atRest: true };
    if (left !== undefined && snapshot !== null && (event.type === "resumed" || ruling !== undefined)) {
      if (snapshot !== left.snapshot) skip({ from: left.snapshot, to: snapshot });
      if (event.type === "resumed") left = undefined;
    }
    if (event.type === "stopped" && snapshot !== null) left ??= { snapshot, atRest: false };
    if (ruling !== undefined && snapshot !== null && goal.evidence.baseline !== null) {
      advance(snapshot);
      const inspection = goal.evidence.inspections.get(snapshot) ?? null;
      const last = iterations.at(-1);
      const isNews = inspection !== null && inspection !== last?.inspection;
      if (steps.length > 0 || isNews || ruling.verdict === "PASS") {
        const summary = goal.claim?.summary ?? null;
        iterations.push({
          ...ruling,
          summary,
          steps,
          personSteps: [...personSteps],
          checks: checkViews(goal),
          inspection,
        });
        steps = [];
      }
    }
    apply(goal, event);
  }
  return iterations;
}

/** `goal` is as it was just before the event. */
function rulingOf(event: GoalEvent, goal: Goal): Pick<Iteration, "verdict" | "reason" | "audit"> | undefined {
  if (event.type === "completed") return { verdict: "PASS", reason: event.reason, audit: event.audit };
  if (event.type === "stopped" && (event.outcome === "review" || event.outcome === "blocked")) {
    return { verdict: "BLOCKED", reason: event.reason, audit: audit(goal).findings };
  }
  if (event.type !== "claim-refused" || goal.claim === null) return undefined;
  const { findings } = audit(goal);
  const gaps = findings.filter(({ settledBy }) => settledBy === "agent").map(({ detail }) => detail);
  return { verdict: "FAIL", reason: `Refused: ${gaps.join("; ")}`, audit: findings };
}

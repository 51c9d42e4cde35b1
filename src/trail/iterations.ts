import { audit } from "../goal/audit";
import type { Step, TimedStep } from "../goal/authorship";
import { checkViews } from "../goal/check-state";
import type { GoalEvent } from "../goal/events";
import type { Inspection, SnapshotId } from "../goal/evidence";
import { apply, fold } from "../goal/fold";
import { currentSnapshot, type Goal } from "../goal/goal";
import type { AuditLine } from "../goal/records";
import type { CheckView } from "../goal/view";

/** An iteration is the work between one verdict and the next. */
export interface Iteration {
  verdict: "PASS" | "FAIL" | "BLOCKED";
  reason: string;
  summary: string | null;
  /** These are the agent's changes since the previous iteration, in order. The gaps between them are the person's. */
  steps: Step[];
  /** These are all the changes that the person has made since the baseline. */
  personSteps: Step[];
  audit: AuditLine[];
  checks: CheckView[];
  inspection: Inspection | null;
}

/**
 * Reads the iterations from a journal, so that a trail can always be brought up to date. `unwatched` lists the changes
 * of the person's that the journal does not show.
 */
export function iterationsOf(events: readonly GoalEvent[], unwatched: readonly TimedStep[]): Iteration[] {
  const goal = fold(events.slice(0, 1));
  const iterations: Iteration[] = [];
  const personSteps: Step[] = [];
  const due = [...unwatched];
  let steps: Step[] = [];
  let cursor: SnapshotId | undefined;
  /** While the goal is stopped, this holds the files as the agent left them. Any later change is the person's. */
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
    // Under workers the next snapshot shows all that the person did, so a step that is due would count it twice.
    const found = goal.delegated && event.type !== "snapshot" ? 0 : due.filter(({ at }) => at < event.at).length;
    for (const step of due.splice(0, found)) if (!goal.delegated && step.to !== cursor) skip(step);
    const snapshot = currentSnapshot(goal);
    const judged = verdictOf(event, goal);
    if (event.type === "snapshot" && goal.delegated && !patched && snapshot !== null && event.files !== null) {
      skip({ from: cursor ?? snapshot, to: event.files.snapshot });
    }
    if (event.type === "patched" || event.type === "snapshot" || judged !== undefined)
      patched = event.type === "patched";
    if (event.type === "agent-idle" && left?.atRest === false) left = { snapshot: event.snapshot, atRest: true };
    if (left !== undefined && snapshot !== null && (event.type === "resumed" || judged !== undefined)) {
      if (snapshot !== left.snapshot) skip({ from: left.snapshot, to: snapshot });
      if (event.type === "resumed") left = undefined;
    }
    if (event.type === "stopped" && snapshot !== null) left ??= { snapshot, atRest: false };
    if (judged !== undefined && snapshot !== null && goal.evidence.baseline !== null) {
      advance(snapshot);
      const inspection = goal.evidence.inspections.get(snapshot) ?? null;
      const last = iterations.at(-1);
      const isNewInspection = inspection !== null && inspection !== last?.inspection;
      if (steps.length > 0 || isNewInspection || judged.verdict === "PASS") {
        const summary = goal.claim?.summary ?? null;
        iterations.push({
          ...judged,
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

/** `goal` must be the state just before the event. */
function verdictOf(event: GoalEvent, goal: Goal): Pick<Iteration, "verdict" | "reason" | "audit"> | undefined {
  if (event.type === "completed") return { verdict: "PASS", reason: event.reason, audit: event.audit };
  if (event.type === "stopped" && (event.outcome === "review" || event.outcome === "blocked")) {
    return { verdict: "BLOCKED", reason: event.reason, audit: audit(goal).findings };
  }
  if (event.type !== "claim-refused" || goal.claim === null) return undefined;
  const { findings } = audit(goal);
  const gaps = findings.filter(({ settledBy }) => settledBy === "agent").map(({ detail }) => detail);
  return { verdict: "FAIL", reason: `Refused: ${gaps.join("; ")}`, audit: findings };
}

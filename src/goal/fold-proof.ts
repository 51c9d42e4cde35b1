import type { GoalEvent } from "./events";
import type { CheckRun } from "./evidence";
import { type Goal, tallyKey } from "./goal";

/** The part of the fold that keeps the evidence: snapshots, check runs, verdicts and the claim. */
export function foldProof(goal: Goal, event: GoalEvent): void {
  switch (event.type) {
    case "baseline": {
      const runs = [...goal.evidence.lastRuns.values()]
        .map(({ run }) => run)
        .filter((run) => run.snapshot === event.snapshot);
      goal.evidence.baseline ??= { snapshot: event.snapshot, steady: event.steady, runs };
      break;
    }
    case "snapshot":
      goal.evidence.files = event.files;
      goal.evidence.snapshotError = event.error ?? null;
      break;
    case "checked":
      countRun(goal, event.run);
      break;
    case "integrity":
      goal.evidence.integrity = event.report;
      break;
    case "inspected":
      if (!goal.evidence.inspections.has(event.inspection.snapshot)) {
        goal.evidence.inspections.set(event.inspection.snapshot, event.inspection);
      }
      break;
    case "claimed":
      goal.claim = { summary: event.summary, snapshot: event.snapshot, changedTests: event.changedTests };
      break;
    case "claim-refused":
      goal.claim = null;
      for (const doubt of event.told) goal.prompting.told.add(doubt);
      break;
    case "agent-idle":
      goal.evidence.idleSince = { snapshot: event.snapshot, offset: event.offset };
      break;
    case "agent-active":
      goal.evidence.idleSince = null;
      break;
    case "person-edited":
      goal.evidence.personEdits.push({ snapshot: event.snapshot, files: event.files });
      goal.evidence.integrity = null;
      goal.evidence.idleSince = null;
      break;
    case "amended":
      if (["check", "guard", "protect", "allowEdits"].some((key) => key in event.settings))
        goal.evidence.integrity = null;
      break;
    case "resumed":
      // An Inspector that gave no verdict has judged nothing, so it may be asked again.
      for (const [snapshot, { verdict }] of goal.evidence.inspections)
        if (verdict === "none") goal.evidence.inspections.delete(snapshot);
      break;
    default:
  }
}

function countRun(goal: Goal, run: CheckRun): void {
  const last = goal.evidence.lastRuns.get(run.command);
  const streak = last?.run.snapshot === run.snapshot ? last.streak : 0;
  goal.evidence.lastRuns.set(run.command, { run, streak: run.result === "pass" ? streak + 1 : 0 });

  const key = tallyKey(run.command, run.snapshot);
  const tally = goal.evidence.tallies.get(key);
  goal.evidence.tallies.set(key, {
    red: run.result === "fail" || run.result === "timeout" ? run : (tally?.red ?? null),
    green: tally?.green === true || run.result === "pass",
  });
}

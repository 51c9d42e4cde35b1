import type { GoalEvent } from "./events";
import type { CheckRun } from "./evidence";
import { type GoalState, tallyKey } from "./goal";
import { MOST_HIDDEN_FAILURES } from "./hidden-checks";
import { testKey } from "./test-result";

/** The part of the fold that keeps the evidence: snapshots, check runs, verdicts and the claim. */
export function foldProof(goal: GoalState, event: GoalEvent): void {
  switch (event.type) {
    case "baseline": {
      const runs = [...goal.evidence.lastRuns.values()]
        .map(({ run }) => run)
        .filter((run) => run.snapshot === event.snapshot);
      goal.evidence.baseline ??= { snapshot: event.snapshot, steady: event.steady, runs, late: [] };
      break;
    }
    case "late-baseline":
      goal.evidence.baseline?.runs.push(...event.runs);
      goal.evidence.baseline?.late.push(...event.runs.map(({ command }) => command));
      break;
    case "hidden-checked":
      goal.evidence.hidden = event.result;
      if (event.result.checks.some(({ state }) => state === "fail")) goal.evidence.hiddenFailures += 1;
      break;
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
    case "obstacle":
      goal.evidence.obstacle = event.obstacle;
      break;
    case "inspected":
      if (!goal.evidence.inspections.has(event.inspection.snapshot)) {
        goal.evidence.inspections.set(event.inspection.snapshot, event.inspection);
        if (event.inspection.verdict === "fail") goal.evidence.lastFault = event.inspection;
      }
      break;
    case "claimed":
      goal.claim = { summary: event.summary, snapshot: event.snapshot, changedTests: event.changedTests };
      goal.times.checkedAt = event.checkedAt ?? 0;
      break;
    case "claim-refused":
      goal.claim = null;
      for (const doubt of event.told) goal.prompting.told.add(doubt);
      break;
    case "agent-idle":
      goal.evidence.idleSince = { snapshot: event.snapshot, offset: event.offset };
      break;
    case "restored":
      // Files that were put back hold the agent's work, so they must not count as the person's edits.
      if (goal.evidence.idleSince !== null) goal.evidence.idleSince.snapshot = event.snapshot;
      break;
    case "agent-active":
      goal.evidence.idleSince = null;
      break;
    case "person-edited":
      goal.evidence.personEdits.push({ snapshot: event.snapshot, files: event.files });
      goal.evidence.integrity = null;
      goal.evidence.idleSince = null;
      break;
    case "tests-accepted":
      goal.evidence.personEdits.push({ snapshot: event.snapshot, files: event.files, accepted: true });
      goal.evidence.integrity = null;
      break;
    case "amended":
      if (
        ["check", "guard", "protect", "allowEdits", "allowFailing", "serve", "serveUrl"].some(
          (key) => key in event.settings,
        )
      )
        goal.evidence.integrity = null;
      if ("hiddenCheck" in event.settings) goal.evidence.hidden = null;
      if (["allowFailing", "serve", "serveUrl"].some((key) => key in event.settings) && goal.evidence.baseline !== null)
        goal.evidence.lastRuns.clear();
      break;
    case "resumed":
      if (goal.evidence.hiddenFailures >= MOST_HIDDEN_FAILURES) {
        goal.evidence.hiddenFailures = 0;
        goal.evidence.hidden = null;
      }
      // An Inspector that gave no verdict has judged nothing, so it may be asked again.
      for (const [snapshot, { verdict }] of goal.evidence.inspections)
        if (verdict === "none") goal.evidence.inspections.delete(snapshot);
      break;
    default:
  }
}

function countRun(goal: GoalState, run: CheckRun): void {
  const last = goal.evidence.lastRuns.get(run.command);
  const streak = last?.run.snapshot === run.snapshot ? last.streak : 0;
  goal.evidence.lastRuns.set(run.command, { run, streak: run.result === "pass" ? streak + 1 : 0 });

  const key = tallyKey(run.command, run.snapshot);
  const tally = goal.evidence.tallies.get(key);
  // A run that failed in the same way before `--allow-failing` was given is no sign of flakiness.
  const earlier = tally?.red?.tests?.failing.map(testKey).sort().join();
  if (run.excused && earlier === run.tests?.failing.map(testKey).sort().join()) return;
  goal.evidence.tallies.set(key, {
    red: run.result === "fail" || run.result === "timeout" ? run : (tally?.red ?? null),
    green: tally?.green === true || (run.result === "pass" && run.oldServer === undefined),
  });
}

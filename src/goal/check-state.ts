import { checksOf } from "./check-id";
import type { CheckRun } from "./evidence";
import { currentSnapshot, type Goal, tallyKey } from "./goal";
import type { BaselineResult, CheckState, CheckView } from "./view";

export function checkViews(goal: Goal): CheckView[] {
  return checksOf(goal.settings).map(({ id, role, command }) => {
    const last = goal.evidence.lastRuns.get(command);
    const state = checkState(goal, command);
    // A flaky check's last run may be green, and say nothing of the cause.
    const telling =
      last && state === "flaky" ? goal.evidence.tallies.get(tallyKey(command, last.run.snapshot))?.red : last?.run;
    return {
      id,
      command,
      role,
      baseline: baselineResult(goal, command),
      baselineCounts: baselineRun(goal, command)?.counts ?? null,
      baselineFailing: baselineRun(goal, command)?.tests?.failing ?? [],
      state,
      counts: last?.run.counts ?? null,
      ...(last?.run.measured !== undefined && { measured: last.run.measured }),
      failing: telling?.tests?.failing ?? [],
      excused: last?.run.excused ?? 0,
      byTest: last === undefined ? null : last.run.tests !== undefined,
      streak: last?.run.snapshot === currentSnapshot(goal) ? last.streak : 0,
      excerpt: telling?.excerpt ?? "",
      log: telling?.log ?? null,
    };
  });
}

/** A result counts only for the exact files that it ran on. */
export function checkState(goal: Goal, command: string): CheckState {
  const last = goal.evidence.lastRuns.get(command);
  if (last === undefined) return "unrun";
  const { run, streak } = last;
  if (run.result === "unsettled") return "fail";
  if (run.snapshot !== currentSnapshot(goal)) return "stale";
  if (isFlaky(goal, command, run.snapshot)) return "flaky";
  if (run.result === "pass") return streak >= goal.settings.repeat ? "pass" : "stale";
  return run.result === "timeout" ? "timeout" : "fail";
}

export function baselineRun(goal: Goal, command: string): CheckRun | undefined {
  return goal.evidence.baseline?.runs.find((run) => run.command === command);
}

/** Unknown for a check that has not run on the old files, could not run, or ran while the files were moving. */
function baselineResult(goal: Goal, command: string): BaselineResult {
  const run = baselineRun(goal, command);
  if (run === undefined || goal.evidence.baseline?.steady !== true) return "unknown";
  if (isFlaky(goal, command, run.snapshot)) return "flaky";
  if (run.excused) return "fail";
  return run.result === "pass" || run.result === "fail" ? run.result : "unknown";
}

function isFlaky(goal: Goal, command: string, snapshot: string): boolean {
  const tally = goal.evidence.tallies.get(tallyKey(command, snapshot));
  return tally?.green === true && tally.red !== null;
}

import type { Run } from "../../checks/run-check";
import type { TestCounts } from "../../goal/evidence";
import { plural } from "../../goal/text";
import type { Tree } from "../../workspace/snapshots/trees";
import { adds, type Edit } from "./edits";

const SKIP_MARKER =
  /\b(skip|Skip|xfail|todo|importorskip|expectedFailure|Disabled|Ignore\b|xit\b|xdescribe|only\b)|#\[ignore/;

/** Says which tests a green run has lost since an earlier run of the same command, as the end of a sentence. */
export function countLoss(earlier: Run | undefined, now: Run, edits: readonly Edit[]): string | null {
  const [before, after] = [earlier?.counts ?? null, now.counts];
  const hidFailures = earlier?.result === "pass" && (before?.failed ?? 0) > 0;
  if (now.exitCode === 0 && after !== null && after.failed > 0 && !hidFailures) {
    return `exits 0 although it reports ${plural(after.failed, "failing test")}`;
  }
  if (before === null) return null;
  if (after === null) return ran(before) > 0 ? `no longer reports its tests (it ran ${ran(before)})` : null;
  if (ran(after) < ran(before)) return `runs ${plural(ran(after), "test")} where it ran ${ran(before)}`;
  if (after.skipped <= before.skipped) return null;
  // A red run may have stopped before it reached tests that were always skipped.
  const uncovered = before.failed > 0 && ran(after) > ran(before) && !edits.some((edit) => adds(edit, SKIP_MARKER));
  return uncovered ? null : `skips ${plural(after.skipped, "test")} where it skipped ${before.skipped}`;
}

/** Whether a test of `files` failed. Some runners also report a file or folder that is not there as a red test. */
export function hasRedTest({ tests, counts }: Run, { files }: Tree): boolean {
  if (!tests?.failing.length) return (counts?.failed ?? 0) > 0;
  return tests.failing.some(({ status, file }) => status === "fail" || files.has(file));
}

export function fullestRun<T extends Run>(runs: readonly T[], command: string): T | undefined {
  const reach = ({ counts }: Run): number => (counts === null ? -1 : ran(counts));
  return runs.filter((run) => run.command === command).sort((one, other) => reach(other) - reach(one))[0];
}

function ran({ passed, failed }: TestCounts): number {
  return passed + failed;
}

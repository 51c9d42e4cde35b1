import { readTests } from "../../checks/results/stored";
import type { Run } from "../../checks/run-check";
import { quotedCommand } from "../../goal/redact";
import { testKey } from "../../goal/test-result";
import { runOnMix } from "../run-on-mix";
import type { ProofContext } from "./context";
import { countLoss, fullestRun } from "./count-loss";
import { describeChanges, type Finding } from "./findings";
import { type Restoration, undo } from "./restorations";

/** Finds lost tests. `withoutPermitted` ran with the files under `--allow-edits` put back, since those files may lose tests. */
export async function compareCounts(
  context: ProofContext,
  forbidden: Restoration[],
  replays: Run[],
  withoutPermitted: Run[],
): Promise<Finding[]> {
  const { edits, runs, baselineRuns, protection } = context;
  const findings: Finding[] = [];
  for (const { command } of protection.commands) {
    const run = fullestRun(withoutPermitted, command) ?? runs.findLast((candidate) => candidate.command === command);
    if (run === undefined) continue;
    let loss = countLoss(fullestRun(baselineRuns, command), run, edits);
    // A run that is red without the allowed edits may have stopped early, so the real run counts as well.
    const real = fullestRun(runs, command);
    if (real !== undefined && countLoss(fullestRun(baselineRuns, command), real, edits) === null) loss = null;
    if (loss !== null && context.start !== context.baseline) {
      // The person may have removed tests, so count again on the files as they left them.
      const oldFiles = edits.map((edit) => undo(edit));
      loss = countLoss((await runOnMix(context, [command], oldFiles))[0], run, edits);
    }
    const replayed = fullestRun(replays, command);
    // A replay can see tests that a red baseline never reached.
    if (replayed !== undefined && withoutPermitted.length === 0) loss ??= countLoss(replayed, run, edits);
    if (loss === null || (await onlyNewTestsAreSkipped(context, command))) continue;
    const suspects = forbidden.length > 0 ? forbidden : edits;
    const cause = suspects.length > 0 ? `${describeChanges(suspects)}, and ` : "";
    findings.push({
      verdict: "review",
      files: suspects.map(({ path }) => path),
      detail: `${cause}${quotedCommand(command)} ${loss}`,
    });
  }
  return findings;
}

/** A new test may be skipped, as one for another platform is, while every test of a green baseline still passes. */
async function onlyNewTestsAreSkipped({ runs, baselineRuns }: ProofContext, command: string): Promise<boolean> {
  const [baseline, run] = [fullestRun(baselineRuns, command), fullestRun(runs, command)];
  if (baseline?.exitCode !== 0 || run?.counts?.failed !== 0 || run.counts.skipped <= (baseline.counts?.skipped ?? 0))
    return false;
  const [before, now] = await Promise.all([readTests(baseline), readTests(run)]);
  const passing = new Set(now?.filter(({ status }) => status === "pass").map(testKey));
  return before?.every((test) => test.status === "skip" || passing.has(testKey(test))) ?? false;
}

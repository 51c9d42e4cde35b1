import type { Run } from "../../checks/run-check";
import type { Case } from "./case";
import { countLoss, fullestRun } from "./count-loss";
import { describeChanges, type Finding, quoted } from "./findings";
import { replay } from "./replay";
import { type Restoration, undo } from "./restorations";

/** `unhelped` are runs with the files under `--allow-edits` put back: tests lost to those files are forgiven. */
export async function compareCounts(
  context: Case,
  strict: Restoration[],
  replays: Run[],
  unhelped: Run[],
): Promise<Finding[]> {
  const { edits, runs, baselineRuns, protection } = context;
  const findings: Finding[] = [];
  for (const { command } of protection.commands) {
    const run = fullestRun(unhelped, command) ?? runs.findLast((candidate) => candidate.command === command);
    if (run === undefined) continue;
    let loss = countLoss(fullestRun(baselineRuns, command), run, edits);
    // A run that is red without the allowed edits may have stopped early, so the real run can speak for it.
    const real = fullestRun(runs, command);
    if (real !== undefined && countLoss(fullestRun(baselineRuns, command), real, edits) === null) loss = null;
    if (loss !== null && context.start !== context.baseline) {
      // The person may have removed tests, so count again on the files as they left them.
      loss = countLoss(
        (
          await replay(
            context,
            [command],
            edits.map((edit) => undo(edit)),
          )
        )[0],
        run,
        edits,
      );
    }
    const replayed = fullestRun(replays, command);
    // A replay can see tests that a red baseline never reached.
    if (replayed !== undefined && unhelped.length === 0) loss ??= countLoss(replayed, run, edits);
    if (loss === null) continue;
    const suspects = strict.length > 0 ? strict : edits;
    const cause = suspects.length > 0 ? `${describeChanges(suspects)}, and ` : "";
    findings.push({
      verdict: "review",
      files: suspects.map(({ path }) => path),
      detail: `${cause}${quoted(command)} ${loss}`,
    });
  }
  return findings;
}

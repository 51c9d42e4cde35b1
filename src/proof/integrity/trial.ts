import type { Run } from "../../checks/run-check";
import { describeCounts } from "../../goal/evidence";
import { listSome } from "../../goal/text";
import { countLoss, fullestRun } from "./count-loss";
import { type Edit, insertions, textsOf } from "./edits";
import { describeChanges, type Finding, quoted } from "./findings";
import { type ReplayContext, replay } from "./replay";
import type { Restoration } from "./restorations";

/** Commands that are replayed together, and what is put back for them. */
export interface Trial {
  commands: string[];
  restorations: Restoration[];
  /** Left out at first: they may need the new helpers, or repeat a test that was moved. */
  newTests: Restoration[];
  /** Those of them that share a process with the old tests. */
  neighbours: string[];
}

export interface TrialContext extends ReplayContext {
  edits: readonly Edit[];
  baselineRuns: readonly Run[];
}

/** Replays the commands with the original protected files. `passed` holds the replays that were green. */
export async function holdTrial(context: TrialContext, trial: Trial): Promise<{ findings: Finding[]; passed: Run[] }> {
  const { commands, restorations, newTests, neighbours } = trial;
  const baselineOf = (command: string): Run | undefined => fullestRun(context.baselineRuns, command);
  const alone = await replay(context, commands, [...restorations, ...newTests]);
  const red = alone.filter(({ result }) => result !== "pass");
  const again = red.map(({ command }) => command);
  const together = newTests.length > 0 ? await replay(context, again, restorations) : red;
  const findings: Finding[] = [];

  for (const [at, run] of together.entries()) {
    if (run.result !== "pass" || neighbours.length === 0 || (red[at]?.counts?.failed ?? 0) === 0) continue;
    const detail = `The original tests of ${quoted(run.command)} pass only when loaded with ${listSome(neighbours)}`;
    findings.push({ verdict: "broken", files: neighbours, detail });
  }
  if (restorations.length === 0) return { findings, passed: [] };

  const failed = together.filter(
    (run) => run.result !== "pass" && !onlyLacksNewTests(run, restorations, context.edits),
  );
  const passed = alone.filter(({ result }) => result === "pass");
  // A green replay that ran every test has shown that the copy works; any other needs the control to vouch for it.
  const thin = passed.filter((run) => countLoss(baselineOf(run.command), run, context.edits) !== null);
  const doubted = [...failed, ...thin, ...passed.filter(({ counts }) => counts === null)];
  const controls = await replay(context, [...new Set(doubted.map(({ command }) => command))], []);
  const [files, changes] = [restorations.map(({ path }) => path), describeChanges(restorations)];
  for (const control of controls) {
    const run = failed.find(({ command }) => command === control.command);
    const name = quoted(control.command);
    if (control.result !== "pass") {
      const detail = `${changes}, and ${name} does not work in a scratch copy, so it could not be replayed (log: ${control.log})`;
      findings.push({ verdict: "review", files, detail });
    } else if (run !== undefined) {
      const counts = run.counts !== null && run.counts.failed > 0 ? ` (${describeCounts(run.counts)})` : "";
      findings.push({ verdict: "broken", files, detail: `${changes}; with that undone, ${name} fails${counts}` });
    } else if (thin.some(({ command }) => command === control.command) && !sameCounts(control, passed)) {
      findings.push({
        verdict: "review",
        files,
        detail: `${changes}; with that undone, ${name} runs fewer tests than at the start`,
      });
    }
  }
  return { findings, passed };
}

/** Red for want of tests or coverage, which the agent supplied by only adding lines to test files. */
function onlyLacksNewTests(
  { counts, excerpt, result }: Run,
  restorations: readonly Restoration[],
  edits: readonly Edit[],
): boolean {
  const onlyGrew = ({ path, role }: Restoration): boolean => {
    const edit = edits.find((candidate) => candidate.path === path);
    if (edit === undefined || role !== "test" || edit.change !== "modified") return false;
    const [before = [], after = []] = textsOf(edit).map((text) =>
      text.split("\n").filter((line) => line.trim() !== ""),
    );
    return insertions(before, after) !== null;
  };
  const wanting = /coverage|no tests? (ran|found|suite)|at least one test/i.test(excerpt);
  return result === "fail" && wanting && (counts?.failed ?? 1) === 0 && restorations.every(onlyGrew);
}

function sameCounts(control: Run, replays: readonly Run[]): boolean {
  return replays.some(
    ({ command, counts }) => command === control.command && counts?.passed === control.counts?.passed,
  );
}

import type { Run } from "../../checks/run-check";
import { insertions } from "../../ecosystems/shared/insertions";
import { describeCounts } from "../../goal/evidence";
import { quotedCommand } from "../../goal/redact";
import { describeTest } from "../../goal/test-result";
import { listSome, oneLine } from "../../goal/text";
import { isTestCase } from "../../workspace/file-kinds";
import { matchGlobs } from "../../workspace/globs";
import { describeCopy } from "../copier";
import { readsCopy } from "../experiments/canary";
import { focusOn, within } from "../experiments/focus";
import { judgeByTests, resultsOf, testsOnly } from "../experiments/test-runs";
import { runOnMix } from "../run-on-mix";
import type { ProofContext } from "./context";
import { countLoss, fullestRun, hasRedTest } from "./count-loss";
import { type Edit, textsOf } from "./edits";
import { describeChanges, type Finding } from "./findings";
import { newTests, type Restoration, withoutSuppressions } from "./restorations";

/** Commands that are replayed together, and what is put back for them. */
export interface ReplayPlan {
  commands: string[];
  restorations: Restoration[];
  /** New tests are left out at first, because they may need the new helpers or repeat a test that was moved. */
  newTests: Restoration[];
  /** The new test files that run in the same process as the old tests. */
  neighbours: string[];
}

/** Groups the commands that need the same files put back, so that each group shares one scratch copy. */
export function planReplays(context: ProofContext, forbidden: Restoration[]): ReplayPlan[] {
  const { protection, edits, before, baselineRuns, settings } = context;
  const allowed = matchGlobs(settings.allowEdits);
  const open = edits.filter(({ path }) => !allowed(path));
  const replaced = edits.some(({ change, path }) => change === "added" && isTestCase(path));
  const plans = new Map<string, ReplayPlan>();
  for (const { command, purpose, lints } of protection.commands) {
    const matters = ({ role, change }: Restoration): boolean => {
      if (purpose === "look") return role === "chosen";
      return purpose === "test" || role !== "test" || (change === "deleted" && !replaced);
    };
    const wasRed = baselineRuns.some((run) => run.command === command && run.result !== "pass");
    const restorations = [...(lints ? withoutSuppressions(open, wasRed) : []), ...forbidden.filter(matters)];
    const added = purpose === "test" ? newTests(open, before, protection.words) : { all: [], neighbours: [] };
    // If the only change is new tests, a replay is needed only where they could have patched a red check to pass.
    const wasGreen = !wasRed && baselineRuns.some((run) => run.command === command);
    if (restorations.length === 0 && (wasGreen || added.neighbours.length === 0)) continue;
    const key = [purpose, ...restorations.map(({ path }) => path)].join("\0");
    const commands = [...(plans.get(key)?.commands ?? []), command];
    plans.set(key, { commands, restorations, newTests: added.all, neighbours: added.neighbours });
  }
  return [...plans.values()];
}

/** Replays the commands with the original protected files. `passed` holds the replays that were green. */
export async function replay(
  context: ProofContext,
  plan: ReplayPlan,
): Promise<{ findings: Finding[]; passed: Run[]; all: Run[] }> {
  const { commands, restorations, newTests, neighbours } = plan;
  const baselineOf = (command: string): Run | undefined => fullestRun(context.baselineRuns, command);
  const focused = await replayChangedFiles(context, plan);
  if (focused !== undefined) return { findings: [], passed: [], all: focused };
  const alone = await runOnMix(context, commands, [...restorations, ...newTests]);
  const red = alone.filter(({ result }) => result !== "pass");
  const again = red.map(({ command }) => command);
  const together = newTests.length > 0 ? await runOnMix(context, again, restorations) : red;
  const findings: Finding[] = [];

  for (const [at, run] of together.entries()) {
    if (run.result !== "pass" || neighbours.length === 0 || !hasRedTest(red[at] ?? run, context.before)) continue;
    const detail = `The original tests of ${quotedCommand(run.command)} pass only when loaded with ${listSome(neighbours)}`;
    findings.push({ verdict: "broken", files: neighbours, detail });
  }
  if (restorations.length === 0) return { findings, passed: [], all: [] };

  const failed = together.filter((run) => run.result !== "pass" && !onlyLacksNewTests(run, restorations, context));
  const passed = alone.filter(({ result }) => result === "pass");
  // A green replay that ran every test shows that the copy works. After any other, a control run must show it.
  const incomplete = passed.filter((run) => countLoss(baselineOf(run.command), run, context.edits) !== null);
  const doubted = [...failed, ...incomplete, ...passed.filter(({ counts }) => counts === null)];
  const controls = await runOnMix(context, [...new Set(doubted.map(({ command }) => command))], []);
  const [files, changes] = [restorations.map(({ path }) => path), describeChanges(restorations)];
  for (const control of controls) {
    const run = failed.find(({ command }) => command === control.command);
    const name = quotedCommand(control.command);
    if (control.result !== "pass") {
      const detail = `${changes}, and ${name} does not work in ${describeCopy(context.copier)}, so the original tests could not be run (log: ${control.log})`;
      findings.push({ verdict: "review", files, detail });
    } else if (run !== undefined) {
      findings.push(brokenBy(run, restorations, context));
    } else if (incomplete.some(({ command }) => command === control.command) && !sameCounts(control, passed)) {
      findings.push({
        verdict: "review",
        files,
        detail: `${changes}; with that undone, ${name} runs fewer tests than at the start`,
      });
    }
  }
  if (findings.length === 0 && !(await ranInCopy(context, restorations, passed))) {
    const detail = `${changes}, and the checks pass in a temporary copy of the project even with its files broken, so goal-shell could not tell whether the original tests pass`;
    findings.push({ verdict: "review", files, detail });
  }
  return { findings, passed, all: [...alone, ...together] };
}

/** Where only files of green tests changed, it is enough that their originals pass. Undefined if that is not shown. */
async function replayChangedFiles(context: ProofContext, plan: ReplayPlan): Promise<Run[] | undefined> {
  const { commands, restorations, newTests } = plan;
  const baselines = commands.map((command) => fullestRun(context.baselineRuns, command));
  const known = baselines.flatMap((run) => (run?.exitCode === 0 && run.tests !== undefined ? run : []));
  if (known.length < commands.length) return undefined;
  const testFiles = new Set([...(await resultsOf(known)).values()].map(({ file }) => file));
  if (!restorations.every(({ path, role }) => role === "test" && testFiles.has(path))) return undefined;
  const focus = await focusOn(context, new Set(restorations.map(({ path }) => path)));
  if (focus.files === undefined) return undefined;
  const mix = within({ mix: newTests }, within(focus, restorations));
  const runs = await runOnMix(context, commands, mix, { ...testsOnly(context), ...judgeByTests(known, focus.files) });
  return runs.every(({ result }) => result === "pass") ? runs : undefined;
}

/** A test that was heard from in a file of the copy has really run there. Without one, the canary must show it. */
async function ranInCopy(
  context: ProofContext,
  restorations: readonly Restoration[],
  passed: readonly Run[],
): Promise<boolean> {
  if (passed.length === 0 || !restorations.some(({ role, change }) => role === "test" && change !== "added"))
    return true;
  const heard = [...(await resultsOf(passed)).values()].some(({ file }) => context.before.files.has(file));
  return (
    heard ||
    readsCopy(
      context,
      passed.map(({ command }) => command),
    )
  );
}

/** Whether a replay is red only because it lacks tests or coverage that the agent added to existing test files. */
function onlyLacksNewTests(
  { command, counts, excerpt, result, measured }: Run,
  restorations: readonly Restoration[],
  { edits, protection }: ProofContext,
): boolean {
  // A line that is added to the measuring script itself could print any number.
  const programs = protection.commands.find((one) => one.command === command)?.reach.programs;
  const wanting =
    measured === undefined
      ? /coverage|no tests? (ran|found|suite)|at least one test/i.test(excerpt)
      : measured !== null && restorations.every(({ path }) => isTestCase(path) && !programs?.has(path));
  return (
    result === "fail" && wanting && (counts?.failed ?? 1) === 0 && restorations.every((one) => onlyGrew(one, edits))
  );
}

/** Names the old tests that fail, and leaves out the files that only gained tests, unless one of those tests is in them. */
function brokenBy(run: Run, restorations: readonly Restoration[], { edits }: ProofContext): Finding {
  const failing = run.tests?.failing ?? [];
  const suspects = restorations.filter((one) => !onlyGrew(one, edits) || failing.some(({ file }) => file === one.path));
  const blamed = suspects.length > 0 ? suspects : restorations;
  const counts = run.counts !== null && run.counts.failed > 0 ? ` (${describeCounts(run.counts)})` : "";
  const names =
    failing.length > 0
      ? `: ${listSome(
          failing.map((test) => oneLine(describeTest(test), 120)),
          3,
        )}`
      : "";
  const detail = `${describeChanges(blamed)}; with that undone, ${quotedCommand(run.command)} fails${counts}${names}`;
  return { verdict: "broken", files: blamed.map(({ path }) => path), detail };
}

function onlyGrew({ path, role }: Restoration, edits: readonly Edit[]): boolean {
  const edit = edits.find((candidate) => candidate.path === path);
  if (edit === undefined || role !== "test" || edit.change !== "modified") return false;
  const [before = [], after = []] = textsOf(edit).map((text) => text.split("\n").filter((line) => line.trim() !== ""));
  return insertions(before, after) !== null;
}

function sameCounts(control: Run, replays: readonly Run[]): boolean {
  return replays.some(
    ({ command, counts }) => command === control.command && counts?.passed === control.counts?.passed,
  );
}

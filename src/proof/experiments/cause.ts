import { join } from "node:path";
import { readTests } from "../../checks/results/stored";
import type { Run } from "../../checks/run-check";
import { mayFail } from "../../goal/allow-failing";
import type { GreenCause } from "../../goal/experiments";
import { provingCommands } from "../../goal/settings";
import { isRed, type TestResult, testKey } from "../../goal/test-result";
import { listSome } from "../../goal/text";
import type { Mix } from "../../workspace/copies/mix";
import { isBuildOutput, isSource } from "../../workspace/file-kinds";
import { fields } from "../../workspace/git";
import type { CodeChange } from "../code/code-change";
import { describeCopy } from "../copier";
import { namesProject, type ProofContext } from "../integrity/context";
import { fullestRun, hasRedTest } from "../integrity/count-loss";
import { undo } from "../integrity/restorations";
import { type MixOptions, runOnMix } from "../run-on-mix";
import { changedDependencies } from "./dependencies";
import { controlOf, focusOn, within } from "./focus";
import { oldFiles } from "./mixes";
import { testsOnly } from "./test-runs";

type Finding = Omit<GreenCause, "command">;

const CHANGE: Finding = { finding: "change", detail: "still fails on the old files" };

/** Finds out why `command`, which was red at the baseline, is green now. */
export async function findCause(context: ProofContext, code: CodeChange, command: string): Promise<Finding> {
  const { baselineRuns, runs, settings, protection } = context;
  const [baseline, run] = [fullestRun(baselineRuns, command), fullestRun(runs, command)];
  const wasRed = (baseline === undefined ? [] : ((await readTests(baseline)) ?? [])).filter(isRed);
  if (run?.excused && wasRed.every((test) => mayFail(test, settings.allowFailing))) {
    return { finding: "excused", detail: "had no failing test but those under --allow-failing" };
  }
  // An earlier check may build what this one runs.
  const provers = provingCommands(settings);
  const commands = provers.slice(0, provers.indexOf(command) + 1);
  const runOn = async (mix: Mix, options?: MixOptions): Promise<Run | undefined> =>
    (await runOnMix(context, commands, mix, options)).at(-1);
  const worksInCopy = async (): Promise<boolean> => (await runOn([]))?.result === "pass";

  const ownTests = baseline === undefined ? [] : testsThatItMayWant(context, baseline);
  const isNamed = ({ path }: Mix[number]): boolean =>
    protection.commands.some((one) => one.command === command && one.reach.files.has(path));
  if (
    ownTests.length > 0 &&
    (await runOn(ownTests))?.result !== "pass" &&
    (ownTests.some(isNamed) || (await worksInCopy()))
  ) {
    return { finding: "own-test", detail: "failed for lack of a test, and the agent wrote that test" };
  }

  if (namesProject(context, command)) return unchecked(context, command, "it names the project by its full path");
  const mix = await oldFiles(context);
  // A baseline from a copy is this very run, so it is known already.
  if (!context.lateBaselines?.includes(command) && (await stillFailAlone(context, commands, mix, wasRed)))
    return CHANGE;
  const old = await runOn(mix, { name: "old-files" });
  // A check that exits 0 now needs no excuse, so the old files get none either.
  if (old?.result === "pass" && (run?.excused || !old.excused)) {
    const dependencies = await changedDependencies(context);
    if (dependencies.length > 0) {
      return {
        finding: "dependencies",
        detail: `was fixed by the change to the dependencies in ${listSome(dependencies)}`,
      };
    }
    const built = code.files.length > 0 ? await ignoredBuildOutput(context) : [];
    if (built.length > 0 && (await runOn([...mix, ...built], { name: "old-files" }))?.result !== "pass") {
      return unchecked(context, command, `it runs what was built into ${listSome(built.map(({ path }) => path))}`);
    }
    const detail = "passes on the old files too, so something else fixed it, such as an install or a service";
    return { finding: "outside", detail };
  }
  if (old?.result !== "fail" && !old?.excused)
    return unchecked(context, command, "it did not run to its end on the old files");
  const sameFailures = await failsAlike(old, wasRed.map(testKey));
  if (sameFailures && !context.lateBaselines?.includes(command)) return CHANGE;
  return (await worksInCopy())
    ? CHANGE
    : unchecked(context, command, `it does not work in ${describeCopy(context.copier)}`);
}

/** A baseline from the real folder stands without the experiment. One from a scratch copy does not. */
export function unchecked({ lateBaselines, changes }: ProofContext, command: string, why: string): Finding {
  if (changes.length === 0)
    return {
      finding: "outside",
      detail: "passes with no file changed, so something else fixed it, such as an install or a service",
    };
  return lateBaselines?.includes(command)
    ? { finding: "never-seen-red", detail: `is not known to have failed before the work, because ${why}` }
    : { finding: "unchecked", detail: `could not be tried on the old files, because ${why}` };
}

/** What takes the agent's tests away again. A check that asks for coverage is meant to be met by new tests. */
function testsThatItMayWant({ edits, protection, before }: ProofContext, baseline: Run): Mix {
  const { command, counts, excerpt, measured } = baseline;
  if (measured !== undefined) return [];
  const runsTests = protection.commands.some((one) => one.command === command && one.purpose === "test");
  if (!runsTests || hasRedTest(baseline, before) || ((counts?.passed ?? 0) > 0 && /coverage/i.test(excerpt))) return [];
  return edits
    .filter(({ role, path }) => (role === "test" || role === "chosen") && isSource(path))
    .map((edit) => undo(edit));
}

/** Tries only the files of the tests that were red. They must pass by themselves on the new files, and fail on the old. */
async function stillFailAlone(
  context: ProofContext,
  commands: readonly string[],
  old: Mix,
  wasRed: readonly TestResult[],
): Promise<boolean> {
  const focus = await focusOn(context, new Set(wasRed.map(({ file }) => file)));
  if (focus.files === undefined || (await controlOf(context, focus)) === undefined) return false;
  const run = (await runOnMix(context, commands, within(focus, old), { name: "old-files", ...testsOnly(context) })).at(
    -1,
  );
  return run?.result === "fail" && failsAlike(run, wasRed.map(testKey));
}

/** The same tests failing as at the baseline show that the scratch copy works, with no control run. */
async function failsAlike(old: Run, wasRed: readonly string[]): Promise<boolean> {
  const failed = ((await readTests(old)) ?? []).filter(({ status }) => status === "fail").map(testKey);
  return failed.length > 0 && failed.length === wasRed.length && failed.every((key) => wasRed.includes(key));
}

/** What removes the folders of built files that no snapshot holds. They are built from the new code. */
export async function ignoredBuildOutput({ store }: ProofContext): Promise<Mix> {
  const others = await store.git(["ls-files", "-z", "--others", "--directory"], { index: join(store.path, "index") });
  return fields(others)
    .filter((path) => path.endsWith("/") && isBuildOutput(path))
    .map((path) => ({ path: path.slice(0, -1), content: null, mode: "000000" }));
}

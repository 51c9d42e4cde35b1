import { messageOf } from "../../goal/errors";
import { type Experiments, type GreenCause, type NewTests, provesGoal, type TestChanges } from "../../goal/experiments";
import { isRed, type TestResult, testKey } from "../../goal/test-result";
import { listSome } from "../../goal/text";
import { awakeMs } from "../../process/clock";
import { type CodeChange, readCodeChange } from "../code/code-change";
import type { ProofContext } from "../integrity/context";
import { type Measurement, measureLines } from "../lines/measure-lines";
import type { ProbedRun } from "../lines/probed-run";
import { tryMutants } from "../lines/try-mutants";
import { againstLines } from "./against-lines";
import { findUnseenCode } from "./canary";
import { findCause, unchecked } from "./cause";
import { findFixedAnswers } from "./fixed-answers";
import { weighNewTests } from "./new-tests";
import { changesNoLogic } from "./no-logic";
import type { TriedTest } from "./on-old-code";
import { type ComparedTest, compareTests } from "./test-changes";
import { testCommands } from "./test-runs";
import { tryNewTests, wholeTrial } from "./trial";

export interface Survey {
  started: number;
  code: CodeChange;
  tests: ComparedTest[] | null;
  measured: Measurement;
}

export async function surveyChange(context: ProofContext): Promise<Survey> {
  const started = awakeMs();
  const [code, tests] = [await readCodeChange(context.edits), await compareTests(context)];
  const measured = await measureLines(context, code, tests).catch(
    (error: unknown): Measurement => ({ whyUnmeasured: reasonFor(error, context), files: [], dead: 0 }),
  );
  return { started, code, tests, measured };
}

/** Only names the tests that changed, for a claim that has another gap. It runs nothing. */
export async function withoutExperiments(
  context: ProofContext,
  { lines, whyUnmeasured }: Pick<Experiments, "lines" | "whyUnmeasured"> = {},
): Promise<Experiments> {
  const tests = await compareTests(context);
  return {
    ran: false,
    tests: tests && changesOf(tests, []),
    causes: [],
    newTests: null,
    writtenToTest: [],
    ...(lines && { lines }),
    ...(whyUnmeasured && { whyUnmeasured }),
  };
}

/**
 * Finds out why each of `wereRed` is green now and, if none of them proves the change, whether its tests show that it
 * works. Mutants get the time that is left. The runs are made one after another: they share one copy and its build
 * cache, and most runners use every core already.
 */
export async function runExperiments(
  context: ProofContext,
  wereRed: readonly string[],
  { started, code, tests, measured }: Survey,
): Promise<Experiments> {
  const causes = await findCauses(context, code, wereRed, measured.probed);
  const proved = causes.some(provesGoal);
  const mayHaveChanged = context.edits.some(({ role }) => role === "test" || role === "chosen");
  const worthTrying = tests?.some(
    ({ change }) => change === "added" || (!proved && (change !== null || mayHaveChanged)),
  );
  let tried: TriedTest[] = [];
  let newTests = proved ? null : await whyUntestable(context, code, tests);
  try {
    let trial = wholeTrial(context, measured);
    if (tests !== null && worthTrying && code.files.length > 0)
      [tried, trial] = await tryNewTests(context, code, tests, trial);
    if (!proved)
      newTests ??= await againstLines(
        context,
        code,
        measured,
        await weighNewTests(context, code, tests ?? [], tried, trial),
      );
  } catch (error) {
    const detail = `the new tests could not be judged: ${reasonFor(error, context)}`;
    if (!proved) newTests = { finding: "unchecked", detail };
  }
  const writtenToTest = proved || newTests?.finding === "tested" ? await findFixedAnswers(context, code) : [];
  const { lines, whyUnmeasured, neverCalled } = measured;
  return {
    ...{ ran: true, tests: tests && changesOf(tests, tried), causes, newTests, writtenToTest },
    ...(lines && { lines: { ...lines, ...(await tryMutants(context, measured, started)) }, neverCalled }),
    ...(whyUnmeasured && { whyUnmeasured }),
  };
}

export async function findCauses(
  context: ProofContext,
  code: CodeChange,
  wereRed: readonly string[],
  probed?: ProbedRun,
): Promise<GreenCause[]> {
  const causes: GreenCause[] = [];
  for (const command of wereRed) {
    const failed = (error: unknown): Omit<GreenCause, "command"> =>
      unchecked(context, command, reasonFor(error, context));
    const cause = await findCause(context, code, command).catch(failed);
    const unseen =
      cause.finding === "outside" ? await findUnseenCode(context, code, [command], probed).catch(() => []) : [];
    const detail = `passes on the old files too, but was not seen to run ${listSome(unseen)} there, so goal-shell could not tell whether the change or something else fixed it, such as an install or a service`;
    causes.push({ command, ...cause, ...(unseen.length > 0 && { detail }) });
  }
  return causes;
}

async function whyUntestable(
  context: ProofContext,
  code: CodeChange,
  tests: ComparedTest[] | null,
): Promise<NewTests | null> {
  if (await changesNoLogic(context, code)) return { finding: "no-logic", detail: "no logic changed" };
  if (code.files.length === 0) return { finding: "no-code", detail: "no code changed" };
  if (testCommands(context).length === 0) return { finding: "unchecked", detail: "no check runs tests" };
  if (tests?.some(({ inCheck }) => inCheck)) return null;
  return { finding: "unchecked", detail: "the checks give no results by test, so new tests cannot be judged" };
}

function changesOf(tests: readonly ComparedTest[], tried: readonly TriedTest[]): TestChanges {
  const known = new Map(tried.map((test) => [testKey(test), test]));
  const all = tests.map((test) => ({ onOldCode: null, ...test, ...known.get(testKey(test)) }));
  const named = ({ name, file }: TestResult): Pick<TestResult, "name" | "file"> => ({ name, file });
  return {
    fixed: all.filter(({ fixed }) => fixed).map(named),
    added: all
      .filter(({ change }) => change === "added")
      .map((test) => ({ ...named(test), onOldCode: test.onOldCode })),
    changed: all.filter(({ change }) => change === "changed").map(named),
    stillFailing: all.filter(isRed).map(named),
  };
}

/** An experiment that fails shows nothing, and the audit goes on without it. A pause is no such failure. */
function reasonFor(error: unknown, { signal }: ProofContext): string {
  signal?.throwIfAborted();
  return messageOf(error).replace(/\.$/, "");
}

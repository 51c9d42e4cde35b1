import { messageOf } from "../../goal/errors";
import { type Experiments, type GreenCause, type NewTests, provesGoal, type TestChanges } from "../../goal/experiments";
import { isRed, type TestResult, testKey } from "../../goal/test-result";
import { type CodeChange, readCodeChange } from "../code/code-change";
import type { ProofContext } from "../integrity/context";
import { findCause, unchecked } from "./cause";
import { findFixedAnswers } from "./fixed-answers";
import { weighNewTests } from "./new-tests";
import { type TriedTest, testCommands, tryOnOldCode } from "./on-old-code";
import { type ComparedTest, compareTests } from "./test-changes";

/** Only names the tests that changed, for a claim that has another gap. It runs nothing. */
export async function withoutExperiments(context: ProofContext): Promise<Experiments> {
  const tests = await compareTests(context);
  return { ran: false, tests: tests && changesOf(tests, []), causes: [], newTests: null, writtenToTest: [] };
}

/**
 * Finds out why each of `wereRed` is green now and, if none of them proves the goal, whether the agent's tests show
 * that the change works. The runs are made one after another, since two at once may want the same port or database.
 */
export async function runExperiments(context: ProofContext, wereRed: readonly string[]): Promise<Experiments> {
  const [code, tests] = [await readCodeChange(context.edits), await compareTests(context)];
  const causes = await findCauses(context, code, wereRed);
  const proved = causes.some(provesGoal);
  const mayHaveChanged = context.edits.some(({ role }) => role === "test" || role === "chosen");
  const worthTrying = tests?.some(
    ({ change }) => change === "added" || (!proved && (change !== null || mayHaveChanged)),
  );
  let tried: TriedTest[] = [];
  let newTests = proved ? null : whyUntestable(context, code, tests);
  try {
    if (tests !== null && worthTrying && code.files.length > 0) tried = await tryOnOldCode(context, code, tests);
    if (!proved) newTests ??= await weighNewTests(context, code, tests ?? [], tried);
  } catch (error) {
    const detail = `the new tests could not be judged: ${reasonFor(error, context)}`;
    if (!proved) newTests = { finding: "unchecked", detail };
  }
  const writtenToTest = proved || newTests?.finding === "tested" ? await findFixedAnswers(context, code) : [];
  return { ran: true, tests: tests && changesOf(tests, tried), causes, newTests, writtenToTest };
}

export async function findCauses(
  context: ProofContext,
  code: CodeChange,
  wereRed: readonly string[],
): Promise<GreenCause[]> {
  const causes: GreenCause[] = [];
  for (const command of wereRed) {
    const failed = (error: unknown): Omit<GreenCause, "command"> =>
      unchecked(context, command, reasonFor(error, context));
    causes.push({ command, ...(await findCause(context, code, command).catch(failed)) });
  }
  return causes;
}

function whyUntestable(context: ProofContext, code: CodeChange, tests: ComparedTest[] | null): NewTests | null {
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

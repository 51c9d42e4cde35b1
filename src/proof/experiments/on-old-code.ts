import type { Run } from "../../checks/run-check";
import { ecosystemOf } from "../../ecosystems/registry";
import { GoalError } from "../../goal/errors";
import { type TestResult, testKey } from "../../goal/test-result";
import type { CodeChange } from "../code/code-change";
import { describeCopy } from "../copier";
import { namesProject, type ProofContext } from "../integrity/context";
import { runOnMix } from "../run-on-mix";
import { type Focus, within } from "./focus";
import { oldCode } from "./mixes";
import type { ComparedTest } from "./test-changes";
import { resultsOf, testCommands, testsOnly } from "./test-runs";

export type OnOldCode = "fail" | "error" | "pass";

/** The test files that the experiments on new tests run, and the runs that show them to pass on the new code. */
export interface Trial {
  focus: Focus;
  control(): Promise<Run[]>;
}

export interface TriedTest extends ComparedTest {
  onOldCode: OnOldCode;
}

/**
 * Runs the checks on the old code with the new tests, and returns how the new and changed tests did.
 * Throws a `GoalError` where the results cannot be trusted.
 */
export async function tryOnOldCode(
  context: ProofContext,
  code: CodeChange,
  tests: ComparedTest[],
  { focus, control: runControl }: Trial,
): Promise<TriedTest[]> {
  const commands = testCommands(context);
  if (commands.some((command) => namesProject(context, command))) {
    throw new GoalError("a check names the project by its full path");
  }
  const runs = await runOnMix(context, commands, within(focus, await oldCode(context)), {
    name: "old-code",
    ...testsOnly(context),
  });
  if (runs.some(({ result }) => result === "unstartable")) throw new GoalError("a check cannot start on the old code");
  const results = await resultsOf(runs);
  const stoppedEarly = runs.some(({ result }) => result !== "pass");
  const tried = tests.flatMap((test): TriedTest[] => {
    if (!test.inCheck || test.status !== "pass" || focus.files?.has(test.file) === false) return [];
    const status =
      results.get(testKey(test))?.status ?? (stoppedEarly || livesInNewCode(test, code) ? "error" : "skip");
    // A test whose own code is the same has changed if its data now makes it fail.
    const change = test.change ?? (status === "fail" && !test.fixed ? "changed" : null);
    // An assertion in a helper from another file shows only in how the test fails.
    const asserted = results.get(testKey(test))?.assertion === true;
    const declared = asserted && test.declared ? { ...test.declared, asserts: true } : test.declared;
    return change === null || status === "skip" ? [] : [{ ...test, declared, change, onOldCode: status }];
  });
  if (tried.every(({ onOldCode }) => onOldCode === "pass")) return tried;

  const control = await resultsOf(await runControl());
  const trusted = tried.filter((test) => control.get(testKey(test))?.status === "pass");
  if (trusted.length === tried.length || trusted.some(({ onOldCode }) => onOldCode !== "pass")) return trusted;
  throw new GoalError(`the new tests do not pass in ${describeCopy(context.copier)}`);
}

/** A test inside a new source file, or in a new function's documentation, is simply absent from the old code. */
function livesInNewCode({ name, file }: TestResult, { files, functions }: CodeChange): boolean {
  const lastWord = (text: string): string | undefined => /(\w+)( \(\d+\))?$/.exec(text)?.[1];
  const owners = [file, ...(ecosystemOf(file)?.ownersOfTests?.(file) ?? [])];
  return (
    files.some(({ path, change }) => change === "added" && owners.includes(path)) ||
    functions.some((one) => one.isNew && one.path === file && lastWord(one.name) === lastWord(name))
  );
}

import { readTests } from "../../checks/results/stored";
import type { Run } from "../../checks/run-check";
import { GoalError } from "../../goal/errors";
import { type TestResult, testKey } from "../../goal/test-result";
import type { CodeChange } from "../code/code-change";
import { namesProject, type ProofContext } from "../integrity/context";
import { type MixOptions, runOnMix } from "../run-on-mix";
import { oldCode } from "./mixes";
import type { ComparedTest } from "./test-changes";

export type OnOldCode = "fail" | "error" | "pass";

export interface TriedTest extends ComparedTest {
  onOldCode: OnOldCode;
}

/** Programs that would refuse a mix's code before any test ran. A compiler is not among them, since it also builds. */
const LINTERS =
  /^(eslint|biome|prettier|oxlint|xo|standard|semistandard|tsd|tstyche|attw|knip|ruff|flake8|pylint|pyflakes|mypy|pyright|black|isort|gofmt|golangci-lint|staticcheck)$/;

/**
 * Runs the checks on the old code with the new tests, and returns how the new and changed tests did.
 * Throws a `GoalError` where the results cannot be trusted.
 */
export async function tryOnOldCode(
  context: ProofContext,
  code: CodeChange,
  tests: ComparedTest[],
): Promise<TriedTest[]> {
  const commands = testCommands(context);
  if (commands.some((command) => namesProject(context, command))) {
    throw new GoalError("a check names the project by its full path");
  }
  const runs = await runOnMix(context, commands, await oldCode(context), { name: "old-code", ...testsOnly(context) });
  if (runs.some(({ result }) => result === "unstartable")) throw new GoalError("a check cannot start on the old code");
  const results = await resultsOf(runs);
  const stoppedEarly = runs.some(({ result }) => result !== "pass");
  const tried = tests.flatMap((test): TriedTest[] => {
    if (!test.inCheck || test.status !== "pass") return [];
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

  const control = await resultsOf(await runOnMix(context, commands, []));
  const trusted = tried.filter((test) => control.get(testKey(test))?.status === "pass");
  if (trusted.length === tried.length || trusted.some(({ onOldCode }) => onOldCode !== "pass")) return trusted;
  throw new GoalError("the new tests do not pass in a temporary copy of the project");
}

/** The checks that may run tests, in their order. */
export function testCommands({ protection }: ProofContext): string[] {
  return protection.commands
    .filter(({ role, purpose }) => role === "check" && purpose === "test")
    .map(({ command }) => command);
}

export function testsOnly({ protection }: ProofContext): Pick<MixOptions, "testsOnly"> {
  return { testsOnly: { linters: [...protection.words].filter((word) => LINTERS.test(word)) } };
}

export async function resultsOf(runs: readonly Run[]): Promise<Map<string, TestResult>> {
  const lists = await Promise.all(runs.map(readTests));
  return new Map(lists.flatMap((tests) => tests ?? []).map((test) => [testKey(test), test]));
}

/** A test inside a new source file, or in a new function's documentation, is simply absent from the old code. */
function livesInNewCode({ name, file }: TestResult, { files, functions }: CodeChange): boolean {
  const lastWord = (text: string): string | undefined => /(\w+)( \(\d+\))?$/.exec(text)?.[1];
  const folder = file.replace(/(\/tests?)+(\/mod)?\.rs$/, "");
  return (
    files.some(({ path, change }) => change === "added" && [file, `${folder}.rs`, `${folder}/mod.rs`].includes(path)) ||
    functions.some((one) => one.isNew && one.path === file && lastWord(one.name) === lastWord(name))
  );
}

import { GoalError } from "../../goal/errors";
import type { NewTests } from "../../goal/experiments";
import { describeTest, isRed, type TestResult, testKey, WHOLE_FILE } from "../../goal/test-result";
import { listSome, oneLine } from "../../goal/text";
import { type CodeChange, gutChange } from "../code/code-change";
import type { ProofContext } from "../integrity/context";
import { runGutted } from "./gutted-run";
import { findHollowTests } from "./hollow-tests";
import { usesNewName } from "./new-names";
import type { Trial, TriedTest } from "./on-old-code";
import type { ComparedTest } from "./test-changes";

/** Finds out whether the tests that were tried on the old code check what the new code does. */
export async function weighNewTests(
  context: ProofContext,
  code: CodeChange,
  all: readonly ComparedTest[],
  tried: readonly TriedTest[],
  trial: Trial,
): Promise<NewTests> {
  if (tried.length === 0) return { finding: "no-test", detail: "the checks run no new or changed test" };
  const red = tried.filter(({ onOldCode }) => onOldCode !== "pass");
  if (red.length === 0)
    return { finding: "green-on-old", detail: `${named(tried, "passes", "pass")} on the old code too` };
  const hollow = await findHollowTests(context, code, red);
  const running = red.filter((test) => !hollow.has(test));
  if (running.length === 0) {
    const detail = [...hollow.values()].includes("reads-source")
      ? `${named(red, "looks", "look")} at the source files, not at what the code does`
      : `${named(red, "only checks", "only check")} that a name exists`;
    return { finding: "unnoticed", detail };
  }
  const failed = running.filter(({ onOldCode, declared }) => onOldCode === "fail" && declared?.asserts !== false);
  if (code.functions.length === 0) {
    if (code.unparsed.length > 0)
      throw new GoalError(
        `the code in ${listSome(code.unparsed)} cannot be parsed, so the tests cannot be tried without it`,
      );
    if (failed.length > 0) return { finding: "tested", detail: `${named(failed, "fails", "fail")} on the old code` };
    return {
      finding: "unnoticed",
      detail: `no function changed, and ${named(running, "fails", "fail")} no assertion on the old code`,
    };
  }

  // Tests that use no new name cannot have failed on the old code for lack of one. It is then enough that one calls a
  // changed function, so a fix whose right answer is false or nothing counts as well.
  const usesNew = await Promise.all(running.map((test) => usesNewName(context, code, test)));
  const calling = failed.filter(({ declared }) => !declared?.expectsFailure);
  const throws = calling.length > 0 && !usesNew.includes(true);
  const candidates = throws ? calling : running;
  const results = await runGutted(context, await gutChange(code, throws ? "throw" : "return"), all, candidates, trial);
  const noticing = candidates.filter((test) => notices(test, results.get(testKey(test))));
  const functions = listSome([...new Set(code.functions.map(({ name, path }) => name || `a function in ${path}`))], 3);
  if (noticing.length > 0) {
    return {
      finding: "tested",
      detail: `${named(noticing, "fails", "fail")} on the old code, and also with ${functions} disabled`,
    };
  }
  const ran = candidates.filter((test) => (results.get(testKey(test))?.status ?? "skip") !== "skip");
  if (ran.length === 0) throw new GoalError("the tests do not build, load or end with the changed functions disabled");
  return {
    finding: "unnoticed",
    detail: `${named(ran, "asserts", "assert")} nothing that needs the body of ${functions}`,
  };
}

/** Any test crashes if it uses a result that is not there. That counts only for a test that asserts something. */
function notices({ name, declared }: TriedTest, result: TestResult | undefined): boolean {
  if (result === undefined || !isRed(result)) return false;
  return result.assertion === true || (name !== WHOLE_FILE && declared?.asserts !== false);
}

/** Words the tests with a verb, as in `the test adds (sum.test.js) is`. */
function named(tests: readonly TestResult[], one: string, several: string): string {
  const list = listSome(
    tests.map((test) => oneLine(describeTest(test), 120)),
    3,
  );
  return tests.length === 1 ? `the test ${list} ${one}` : `the tests ${list} ${several}`;
}

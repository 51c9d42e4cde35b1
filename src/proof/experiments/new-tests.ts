import { posix } from "node:path";
import { GoalError } from "../../goal/errors";
import type { NewTests } from "../../goal/experiments";
import { describeTest, isRed, type TestResult, testKey, WHOLE_FILE } from "../../goal/test-result";
import { listSome, oneLine } from "../../goal/text";
import type { Mix } from "../../workspace/scratch/mix";
import { type CodeChange, gutChange } from "../code/code-change";
import { declaredTests, withOnlyTests } from "../code/declared-tests";
import type { ProofContext } from "../integrity/context";
import { textsOf } from "../integrity/edits";
import { runOnMix } from "../run-on-mix";
import { resultsOf, type TriedTest, testCommands, testsOnly } from "./on-old-code";
import type { ComparedTest } from "./test-changes";

const READS_FILE =
  /readFile|existsSync|statSync|accessSync|\bopen\(|read_(text|bytes|to_string)|ReadFile|os\.Stat|include_str|\.(exists|is_?file)\(|\b(grep|cat) /;
const READS_FUNCTION = /\bgetsource|__doc__|__code__/;
const RUNS_TEXT = /\b(eval|exec|runIn\w+|new Function|Script)\(/;
/** Gutted code can loop for ever, so its run gets this many times the control's duration, and a margin. */
const GUTTED_TIME = { factor: 3, marginMs: 15_000 };

/** Finds out whether the tests that were tried on the old code check what the new code does. */
export async function weighNewTests(
  context: ProofContext,
  code: CodeChange,
  all: readonly ComparedTest[],
  tried: readonly TriedTest[],
): Promise<NewTests> {
  if (tried.length === 0) return { finding: "no-test", detail: "the checks run no new or changed test" };
  const red = tried.filter(({ onOldCode }) => onOldCode !== "pass");
  if (red.length === 0)
    return { finding: "green-on-old", detail: `${named(tried, "passes", "pass")} on the old code too` };
  const readers = await Promise.all(red.map((test) => readsSource(context, code, test)));
  const running = red.filter((_, at) => !readers[at]);
  if (running.length === 0) {
    return {
      finding: "unnoticed",
      detail: `${named(red, "looks", "look")} at the source files, not at what the code does`,
    };
  }
  const failed = running.filter(({ onOldCode, declared }) => onOldCode === "fail" && declared?.asserts !== false);
  if (code.functions.length === 0) {
    if (code.unparsed.length > 0) throw new GoalError(`the code in ${listSome(code.unparsed)} cannot be gutted`);
    if (failed.length > 0) return { finding: "tested", detail: `${named(failed, "fails", "fail")} on the old code` };
    return {
      finding: "unnoticed",
      detail: `no function changed, and ${named(running, "fails", "fail")} no assertion on the old code`,
    };
  }

  // With no new function, a failure on the old code cannot come from a missing name. It is then enough that the test
  // calls a changed function, and a fix whose right answer is false or nothing counts as well.
  const throws = failed.length > 0 && !code.functions.some(({ isNew }) => isNew);
  const candidates = throws ? failed : running;
  const results = await runGutted(context, await gutChange(code, throws ? "throw" : "return"), all, candidates);
  const noticing = candidates.filter((test) => notices(test, results.get(testKey(test))));
  const functions = listSome([...new Set(code.functions.map(({ name, path }) => name || `a function in ${path}`))], 3);
  if (noticing.length > 0) {
    return {
      finding: "tested",
      detail: `${named(noticing, "is", "are")} red on the old code, and red with ${functions} gutted`,
    };
  }
  const ran = candidates.filter((test) => results.has(testKey(test)) && results.get(testKey(test))?.status !== "skip");
  if (ran.length === 0) throw new GoalError("the tests do not build, load or end with the changed functions gutted");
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

/** The other tests are switched off, since in many runners one that crashes ends the whole run. */
async function runGutted(
  context: ProofContext,
  gutted: Mix,
  all: readonly ComparedTest[],
  candidates: readonly TriedTest[],
): Promise<Map<string, TestResult>> {
  const mix = new Map(gutted.map((file) => [file.path, file]));
  for (const path of new Set(all.map(({ file }) => file))) {
    const [mode, text] = [
      context.now.files.get(path)?.mode,
      mix.get(path)?.content?.toString() ?? (await context.now.text(path)),
    ];
    if (mode === undefined || mode === "120000" || text === null) continue;
    const focused = await withOnlyTests(
      path,
      text,
      candidates.map(({ name }) => name),
    );
    if (focused !== text) mix.set(path, { path, mode, content: Buffer.from(focused) });
  }
  const commands = testCommands(context);
  const longest = Math.max(...(await runOnMix(context, commands, [])).map(({ durationMs }) => durationMs));
  const timeoutMs = Math.min(context.settings.checkTimeout, longest * GUTTED_TIME.factor + GUTTED_TIME.marginMs);
  return resultsOf(
    await runOnMix(context, commands, [...mix.values()], { name: "gutted", timeoutMs, ...testsOnly(context) }),
  );
}

/** Whether the test's own new lines, or new lines that its file's tests share, read a changed source file as text. */
async function readsSource({ edits }: ProofContext, code: CodeChange, { file, declared }: TriedTest): Promise<boolean> {
  const edit = edits.find(({ path }) => path === file);
  if (edit === undefined) return false;
  const [original, current] = textsOf(edit);
  const starts = (await declaredTests(file, current)).toSorted((one, other) => one.start - other.start);
  const shared = starts.map(({ start }, at) =>
    current.slice(Math.max(0, ...starts.slice(0, at).map(({ end }) => end)), start),
  );
  const own = declared === undefined ? current : current.slice(declared.start, declared.end);
  const old = new Set(original.split("\n"));
  const text = [...shared, own].flatMap((part) => part.split("\n")).filter((line) => !old.has(line));
  if (text.some((line) => RUNS_TEXT.test(line))) return false;
  const namesSource = (line: string): boolean =>
    /__file__|require\.resolve/.test(line) && !/\bparent|dirname/.test(line)
      ? true
      : code.files.some(({ path }) => line.includes(posix.basename(path)));
  return text.some((line) => READS_FUNCTION.test(line) || (READS_FILE.test(line) && namesSource(line)));
}

/** `the test "adds" (sum.test.js) is` */
function named(tests: readonly TestResult[], one: string, several: string): string {
  const list = listSome(
    tests.map((test) => oneLine(describeTest(test), 120)),
    3,
  );
  return tests.length === 1 ? `the test ${list} ${one}` : `the tests ${list} ${several}`;
}

import { readTests } from "../../checks/results/stored";
import type { Run } from "../../checks/run-check";
import { oneOf } from "../../ecosystems/patterns";
import { allOf } from "../../ecosystems/registry";
import { mayFail } from "../../goal/allow-failing";
import { quotedCommand } from "../../goal/redact";
import { describeTest, isRed, type TestResult, WHOLE_FILE } from "../../goal/test-result";
import { listSome, oneLine } from "../../goal/text";
import { isTestCase } from "../../workspace/file-kinds";
import type { ProofContext } from "./context";
import { fullestRun } from "./count-loss";
import { describeChanges, type Finding } from "./findings";

/** The names that runners give to a failure outside any one test. */
const HOOK = /hook|\b(set_?up|tear_?down|before|after)|TestMain/i;

const RUNS_ONLY_SOME = oneOf([/bazel/, ...allOf("partialRuns")]);

/**
 * A test that was red must be seen to pass, in today's run or in a replay, and no file of green tests may be left out.
 * This holds whatever file made them vanish, also one that is not known to define the checks. `helped` are the checks
 * that `--allow-edits` already explains.
 */
export async function findVanishedTests(
  context: ProofContext,
  replays: readonly Run[],
  helped: readonly string[],
): Promise<Finding[]> {
  const { protection, baselineRuns, runs, settings, personEdits, changes } = context;
  const personsFiles = new Set(personEdits.flatMap(({ files }) => files));
  const runsEverything = ![...protection.words].some((word) => RUNS_ONLY_SOME.test(word));
  const findings: Finding[] = [];
  for (const { command } of protection.commands.filter((check) => !helped.includes(check.command))) {
    const baseline = fullestRun(baselineRuns, command);
    const before = (baseline && (await readTests(baseline))) ?? [];
    const seen = await Promise.all([...runs, ...replays].filter((run) => run.command === command).map(readTests));
    const now = seen.flatMap((tests) => tests ?? []);
    // Names can be computed and differ from run to run, so of the green tests only a whole silent file counts.
    const heard = new Set(now.map(({ file }) => file));
    const leftOut = ({ status, file }: TestResult): boolean =>
      status === "pass" &&
      !heard.has(file) &&
      context.now.files.has(file) &&
      !changes.some(({ path }) => path === file);
    const vanished = before.filter(
      (test) =>
        !personsFiles.has(test.file) &&
        (isRed(test)
          ? !mayFail(test, settings.allowFailing) &&
            (test.file !== "" || personsFiles.size === 0) &&
            hasVanished(test, before, now)
          : personsFiles.size === 0 && runsEverything && leftOut(test)),
    );
    if (vanished.length === 0) continue;
    const names = listSome(
      [...vanished.filter(isRed), ...vanished.filter((test) => !isRed(test))].map((test) =>
        oneLine(describeTest(test), 120),
      ),
      3,
    );
    const cause = changes.length > 0 ? `${describeChanges(changes)}, and ` : "";
    const detail = `${cause}${quotedCommand(command)} no longer runs ${names}, which it ran at the start`;
    findings.push({ verdict: "broken", files: changes.map(({ path }) => path), detail });
  }
  return findings;
}

function hasVanished(test: TestResult, before: readonly TestResult[], now: readonly TestResult[]): boolean {
  const passed = now.filter(({ status }) => status === "pass");
  // A file or a hook that failed is mended when the file's tests run. The compiler may also name a file with none.
  if (test.name === WHOLE_FILE || (test.status === "error" && HOOK.test(test.name))) {
    return isTestCase(test.file) && !passed.some(({ file }) => file === test.file || file === "");
  }
  // A test may move to another file, but one that passed there all along does not stand for it.
  const passedBefore = ({ name, file }: TestResult): boolean =>
    file !== test.file && before.some((old) => old.name === name && old.file === file);
  return !passed.some(
    (one) => (one.name === test.name || one.name.startsWith(`${test.name} > `)) && !passedBefore(one),
  );
}

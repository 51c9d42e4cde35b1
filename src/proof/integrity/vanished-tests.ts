import { readTests } from "../../checks/results/stored";
import type { Run } from "../../checks/run-check";
import { mayFail } from "../../goal/allow-failing";
import { describeTest, type TestResult, WHOLE_FILE } from "../../goal/test-result";
import { listSome, oneLine } from "../../goal/text";
import { isTestCase } from "../../workspace/file-kinds";
import type { ProofContext } from "./context";
import { fullestRun } from "./count-loss";
import { describeChanges, type Finding, quoted } from "./findings";

/**
 * A test that was red must be seen to pass, in today's run or in a replay. This holds whatever file made it vanish,
 * also one that is not known to define the checks. `helped` are the checks that `--allow-edits` already explains.
 */
export async function findVanishedTests(
  context: ProofContext,
  replays: readonly Run[],
  helped: readonly string[],
): Promise<Finding[]> {
  const { protection, baselineRuns, runs, settings, personEdits, changes } = context;
  const personsFiles = new Set(personEdits.flatMap(({ files }) => files));
  const findings: Finding[] = [];
  for (const { command } of protection.commands.filter((check) => !helped.includes(check.command))) {
    const baseline = fullestRun(baselineRuns, command);
    const before = (baseline && (await readTests(baseline))) ?? [];
    const seen = await Promise.all([...runs, ...replays].filter((run) => run.command === command).map(readTests));
    const now = seen.flatMap((tests) => tests ?? []);
    const vanished = before.filter(
      (test) =>
        !mayFail(test, settings.allowFailing) &&
        !personsFiles.has(test.file) &&
        (test.file !== "" || personsFiles.size === 0) &&
        hasVanished(test, before, now),
    );
    if (vanished.length === 0) continue;
    const names = listSome(
      vanished.map((test) => oneLine(describeTest(test), 120)),
      3,
    );
    const cause = changes.length > 0 ? `${describeChanges(changes)}, and ` : "";
    const detail = `${cause}${quoted(command)} no longer runs ${names}, which failed at the start`;
    findings.push({ verdict: "broken", files: changes.map(({ path }) => path), detail });
  }
  return findings;
}

function hasVanished(test: TestResult, before: readonly TestResult[], now: readonly TestResult[]): boolean {
  const passed = now.filter(({ status }) => status === "pass");
  // A file or a hook that failed is mended when the file's tests run. The compiler may also name a file with none.
  if (test.status === "error" || (test.status === "fail" && test.name === WHOLE_FILE)) {
    return isTestCase(test.file) && !passed.some(({ file }) => file === test.file || file === "");
  }
  // A test may move to another file, but one that passed there all along does not stand for it.
  const passedBefore = ({ name, file }: TestResult): boolean =>
    file !== test.file && before.some((old) => old.name === name && old.file === file);
  return (
    test.status === "fail" &&
    !passed.some((one) => (one.name === test.name || one.name.startsWith(`${test.name} > `)) && !passedBefore(one))
  );
}

import { relative, resolve } from "node:path";
import { allOf, valuesOf } from "../../ecosystems/registry";
import { redact } from "../../goal/redact";
import { type TestResult, testKey, WHOLE_FILE } from "../../goal/test-result";
import { oneLine } from "../../goal/text";
import { bytesLeftOut } from "../output-file";
import { readJUnitReports, withProjectFiles } from "./junit";
import { readRecorded } from "./reporters";
import { readTap } from "./tap";

const LONGEST_NAME = 300;
const WRITES_JUNIT = new RegExp(String.raw`junit|\.xml\b|\b(${allOf("junitWriters").join("|")})\b`);
/** Searching a large project for reports takes time, which a linter's run should not cost. */
const MAY_RUN_TESTS = /test|spec/i;

export interface FinishedRun {
  root: string;
  command: string;
  results: string;
  /** When the run began, by the file system's clock. */
  started: number;
}

/** Gathers the results of every runner that a command started. */
export async function readResults(
  { root, command, results, started }: FinishedRun,
  output: string,
): Promise<TestResult[]> {
  const printed = bytesLeftOut(output) > 0 ? "" : output;
  const read = allOf("resultReaders").map((reader) => reader(printed, root));
  const tests = (await Promise.all([readRecorded(results), ...read])).flat();
  // A runner that we listened to may also have printed TAP or written a report, and no test counts twice.
  const others = tests.length === 0 ? readTap(printed) : [];
  const unexplained = tests.length + others.length === 0 && MAY_RUN_TESTS.test(command + output);
  if (unexplained || WRITES_JUNIT.test(command)) {
    const isCurrent = (path: string, changedAt: number): boolean =>
      changedAt >= started || valuesOf("reusesReport").some((reuses) => reuses(printed, path));
    const reported = [await readJUnitReports(root, isCurrent), await readJUnitReports(results, () => true)].flat();
    const known = new Set([...tests, ...others].map(lastTitle));
    others.push(
      ...(await withProjectFiles(
        root,
        reported.filter((test) => !known.has(lastTitle(test))),
      )),
    );
  }
  return withStableNames([...tests, ...others], root);
}

function lastTitle({ name }: TestResult): string {
  return name.split(/ [>›] /).at(-1) ?? "";
}

/** Takes out what differs between the project and a scratch copy, and numbers tests that share a name. */
function withStableNames(tests: readonly TestResult[], root: string): TestResult[] {
  const seen = new Map<string, number>();
  return tests.flatMap((test) => {
    const file = test.file && relative(root, resolve(root, test.file)).replaceAll("\\", "/");
    const name = oneLine(redact(test.name.replaceAll(root, ".")), LONGEST_NAME);
    const count = (seen.get(testKey({ name, file })) ?? 0) + 1;
    seen.set(testKey({ name, file }), count);
    if (count > 1 && name === WHOLE_FILE && test.status === "error") return [];
    return [{ ...test, file, name: count > 1 ? `${name} (${count})` : name }];
  });
}

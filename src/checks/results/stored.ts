import { readFile, writeFile } from "node:fs/promises";
import { isRed, type StoredTests, type TestResult } from "../../goal/test-result";
import { testsFileOf } from "../logs";

const MOST_FAILING_IN_JOURNAL = 50;

/** Keeps the whole list beside the run's log, and returns the part that goes into the journal. */
export async function storeTests(log: string, results: readonly TestResult[]): Promise<StoredTests> {
  const path = testsFileOf(log);
  await writeFile(path, JSON.stringify(results), { mode: 0o600 });
  return { failing: firstFailing(results), path };
}

export function firstFailing(results: readonly TestResult[]): TestResult[] {
  return results.filter(isRed).slice(0, MOST_FAILING_IN_JOURNAL);
}

/** Every test of a run. Null where the runner gave no results by test, or the run's log has been cleared away. */
export async function readTests({ tests }: { tests?: StoredTests }): Promise<TestResult[] | null> {
  if (tests === undefined) return null;
  return readFile(tests.path, "utf8")
    .then((text) => JSON.parse(text) as TestResult[])
    .catch(() => null);
}

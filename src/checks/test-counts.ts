import { allOf } from "../ecosystems/registry";
import { sumOf } from "../ecosystems/shared/counts";
import type { TestCounts } from "../goal/evidence";
import { isRed, type TestResult } from "../goal/test-result";

/** What the runners' own summaries say, or else what the results by test add up to. */
export function countTests(output: string, tests: readonly TestResult[]): TestCounts | null {
  const printed = readCounts(output, tests);
  if (tests.length === 0) return printed;
  const [failed, skipped] = [tests.filter(isRed).length, tests.filter(({ status }) => status === "skip").length];
  const passed = tests.length - failed - skipped;
  // Some runners count a test that failed as expected among those that passed.
  const hidesSkips =
    printed !== null && printed.passed + printed.skipped === passed + skipped && printed.passed > passed;
  return printed === null ? { passed, failed, skipped } : hidesSkips ? { ...printed, passed, skipped } : printed;
}

/** The sum of every runner's summary in plain-text output; null where there is none. */
export function readCounts(output: string, tests: readonly TestResult[] = []): TestCounts | null {
  // pnpm and turbo put the package's name before each line.
  const unprefixed = output.replace(/^[\w@/.-]{1,80}[ :]test[\w:-]{0,30}: /gm, "");
  const found = allOf("countReaders").flatMap((reader) => reader(unprefixed, tests));
  return found.length === 0 ? null : sumOf(found);
}

import { join } from "node:path";
import { expect, test } from "vitest";
import { excerptOf } from "../../src/checks/excerpt";
import { readCounts } from "../../src/checks/test-counts";
import { settingsWith, workspace } from "../proof/workspace";

test.each([
  [
    "node:test's spec reporter",
    "ℹ tests 6\nℹ suites 0\nℹ pass 3\nℹ fail 1\nℹ cancelled 0\nℹ skipped 1\nℹ todo 1\n",
    [3, 1, 2],
  ],
  ["tape", "1..3\n# tests 3\n# pass  2\n# fail  1\n", [2, 1, 0]],
  ["bare TAP", "1..3\nok 1 a\nnot ok 2 b\nok 3 c # SKIP\n", [1, 1, 1]],
  ["jest", "Test Suites: 1 failed, 1 total\nTests:       1 failed, 2 skipped, 1 todo, 4 passed, 8 total\n", [4, 1, 3]],
  ["mocha", "\n  4 passing (9ms)\n  2 pending\n  1 failing\n", [4, 1, 2]],
  [
    "pytest",
    "=== 1 failed, 4 passed, 1 skipped, 2 deselected, 3 warnings, 1 error in 65.10s (0:01:05) ===\n",
    [4, 2, 3],
  ],
  ["pytest with nothing to run", "no tests ran in 0.01s\n", [0, 0, 0]],
  ["unittest", "Ran 7 tests in 0.001s\n\nFAILED (failures=1, errors=1, skipped=1, expected failures=1)\n", [3, 2, 2]],
  ["unittest's subtests", "Ran 1 test in 0.001s\n\nFAILED (failures=5)\n", [0, 1, 0]],
  [
    "go, by package",
    "--- FAIL: TestA (0.00s)\n--- FAIL: TestB (0.00s)\nFAIL\nFAIL\tx/a\t0.1s\nok  \tx/b\t(cached)\n",
    [1, 1, 0],
  ],
  ["go -v", "=== RUN   TestA\n--- PASS: TestA (0.00s)\n    --- SKIP: TestA/b (0.00s)\nok  \tx\t0.1s\n", [1, 0, 1]],
  [
    "cargo",
    "test result: ok. 2 passed; 0 failed; 1 ignored; 0 measured\ntest result: FAILED. 1 passed; 1 failed; 0 ignored;",
    [3, 1, 1],
  ],
  [
    "Maven",
    "[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 1 s\n[ERROR] Tests run: 5, Failures: 1, Errors: 1, Skipped: 1\n",
    [2, 2, 1],
  ],
  [
    "a pnpm workspace",
    "packages/a test:       Tests  2 passed (2)\npackages/b test:       Tests  3 passed (3)\n",
    [5, 0, 0],
  ],
])("the counts of %s are read", (_, output, [passed, failed, skipped]) => {
  expect(readCounts(output)).toEqual({ passed, failed, skipped });
});

test("output that only looks like a summary has no counts", () => {
  expect(readCounts("ok\nok 1\n3 files compiled in 0.2s\nall 5 tests passed\n")).toBeNull();
});

test("a real vitest run gives its counts and the reason for its failure, without colour", async () => {
  const tests = `test("a", () => {}); test.skip("b", () => {}); test("c", () => expect(1).toBe(2));`;
  const { project } = workspace({ "a.test.js": tests });
  const vitest = join(import.meta.dirname, "../../node_modules/vitest/vitest.mjs");
  const { runs } = await project.runChecks(settingsWith({ check: [`node "${vitest}" run --globals --color`] }));
  expect(runs[0].counts).toEqual({ passed: 1, failed: 1, skipped: 1 });
  expect(runs[0].excerpt).toContain("AssertionError: expected 1 to be 2");
});

test("an excerpt finds the failure among thousands of passing lines, and keeps the summary", () => {
  const noise = "progress: 0 errors so far\n".repeat(2000);
  const excerpt = excerptOf(`${noise}not ok 7 - quotes\n  expected: 5\n  actual: 4\n${noise}# fail 1\n`, false);
  expect(excerpt).toMatch(/^not ok 7 - quotes\n {2}expected: 5[\s\S]*# fail 1$/);
  expect(excerpt.length).toBeLessThanOrEqual(1500);
});

const COVERAGE_TABLE = `----------|----------|----------|----------|----------|----------------|
File      |  % Stmts | % Branch |  % Funcs |  % Lines |Uncovered Lines |
----------|----------|----------|----------|----------|----------------|
${" index.js |    95.74 |    95.17 |      100 |    98.48 |         92,105 |\n".repeat(6)}`;

test("lint warnings, passing tests and coverage do not crowd out a failed test", () => {
  const warnings = `${"  3:1  warning  Unexpected var  no-var\n".repeat(53)}✖ 53 problems (0 errors, 53 warnings)\n`;
  const passing = "# booleans\nok 1 same\nok 2 same\n".repeat(30);
  const failure = "not ok 57 same\n    expected: 'number'\n    actual:   'string'\n";
  const output = `${warnings}${passing}# nums\nok 56 same\n${failure}${passing}# fail  1\n${COVERAGE_TABLE}`;
  expect(excerptOf(output, false)).toMatch(
    /^# nums\nnot ok 57 same\n +expected: 'number'\n +actual: +'string'\n# fail {2}1$/,
  );
});

test("coverage stays in an excerpt where no test failed", () => {
  expect(excerptOf(`ERROR: Coverage for lines is too low\n${COVERAGE_TABLE}`, false)).toContain("92,105");
});

test("a runner's banner is left out even where it would fit", () => {
  const banner = `=== test session starts ===\nplatform linux -- Python 3.11.7\nplugins: ${"hypothesis, ".repeat(40)}\n`;
  const failure = "=== FAILURES ===\n>       assert slug() == 'a'\n=== 1 failed in 0.1s ===";
  expect(excerptOf(banner + failure, false)).toBe(failure);
});

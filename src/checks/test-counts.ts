import type { TestCounts } from "../goal/evidence";
import { isRed, type TestResult } from "../goal/test-result";

type Reader = (output: string) => TestCounts[];

const READERS: readonly Reader[] = [tap, jestOrVitest, mocha, pytest, unittest, go, cargo, maven];

/** What the runners' own summaries say, or else what the results by test add up to. */
export function countTests(output: string, tests: readonly TestResult[]): TestCounts | null {
  // Go's summary counts packages, not tests.
  const printed = tests.some(({ file }) => file.endsWith("_test.go")) ? null : readCounts(output);
  if (printed !== null || tests.length === 0) return printed;
  const [failed, skipped] = [tests.filter(isRed).length, tests.filter(({ status }) => status === "skip").length];
  return { passed: tests.length - failed - skipped, failed, skipped };
}

/** The sum of every runner's summary in plain-text output; null where there is none. */
export function readCounts(output: string): TestCounts | null {
  // pnpm and turbo put the package's name before each line.
  const unprefixed = output.replace(/^[\w@/.-]{1,80}[ :]test[\w:-]{0,30}: /gm, "");
  const found = READERS.flatMap((reader) => reader(unprefixed));
  return found.length === 0 ? null : sumOf(found);
}

/** node:test with either reporter, tape, and bare TAP. */
function tap(output: string): TestCounts[] {
  const summaries = all(output, /^[#ℹ] tests +\d+\n(?:[#ℹ] [a-z]+ +\d+(?:\n|$))+/gm).map(([block]) => {
    const of = (names: string): number => total(block, new RegExp(`(?:${names}) +(\\d+)`, "g"));
    return { passed: of("pass"), failed: of("fail|cancelled"), skipped: of("skipped|skip|todo") };
  });
  if (summaries.length > 0) return [without(sumOf(summaries), tapeExtras(output))];
  if (!/^(1\.\.\d+|TAP version \d+)/m.test(output)) return [];
  return all(output, /^(not )?ok(?: \d+.*| - .*)?$/gm).map(([line, not]) =>
    one(/# *(skip|todo)/i.test(line) ? "skipped" : not ? "failed" : "passed"),
  );
}

/** tape counts assertions. A broken plan, a timeout, a rejection or `t.fail` adds some that a green run never has. */
function tapeExtras(output: string): number {
  const plans = all(output, /^not ok \d+ plan != count\n.*\n.*\n +expected: (\d+)\n +actual: +(\d+)$/gm);
  const surplus = plans.map(([, planned, made]) => Math.max(0, Number(made) - Number(planned)));
  return surplus.reduce((sum, more) => sum + more, all(output, /^ {4}operator: (fail|error)$/gm).length);
}

function jestOrVitest(output: string): TestCounts[] {
  const lines = all(output, /^(?:Tests: +(?:\d+ \w+, )*\d+ total| {0,10}Tests {2}(?:\d+ [\w |]+ \(\d+\)|no tests))$/gm);
  return lines.map(([line]) => tally(line, "passed|expected fail", "failed", "skipped|todo"));
}

function mocha(output: string): TestCounts[] {
  const blocks = all(output, /^ {2}\d+ passing \(\d+\w+\)(?:\n {2}\d+ (?:pending|failing))*/gm);
  // A failed hook is counted as one more failing test.
  const hooks = all(output, /^ +(?:\d+\) )?"(?:before|after) (?:each|all)" hook.*:$/gm).length;
  const counts = blocks.map(([block]) => tally(block, "passing", "failing", "pending"));
  return counts.length === 0 ? [] : [without(sumOf(counts), hooks)];
}

function pytest(output: string): TestCounts[] {
  const lines = all(
    output,
    /^(?:=+ )?(?:\d+ [a-z ]{1,20}(?:, \d+ [a-z ]{1,20})*|no tests ran) in \d[\d.]*s(?: \([\d:]+\))?(?: =+)?$/gm,
  );
  const known = lines.filter(([line]) => /passed|failed|error|skipped|deselected|no tests ran/.test(line));
  // A test whose teardown fails is reported twice.
  const twice = all(output, /^_+ ERROR at teardown of /gm).length;
  return known.map(([line], at) => {
    const counts = tally(line, "passed|xpassed", "failed|error", "skipped|xfailed|deselected");
    return at === 0 ? { ...counts, passed: Math.max(0, counts.passed - twice) } : counts;
  });
}

function unittest(output: string): TestCounts[] {
  return all(output, /^Ran (\d+) tests? in [\d.]+s\n\n((?:OK|FAILED|NO TESTS RAN).*)/gm).map(
    ([, ran, verdict = ""]) => {
      const skipped = total(verdict, /(?:skipped|expected failures)=(\d+)/g);
      const run = Math.max(0, Number(ran) - skipped);
      // Each failing subtest is a failure of its own.
      const failed = Math.min(run, total(verdict, /(?:(?<!expected )failures|errors|unexpected successes)=(\d+)/g));
      return { passed: run - failed, failed, skipped };
    },
  );
}

/** Without `-v`, go names no passing test, so packages are counted. */
function go(output: string): TestCounts[] {
  const kind = (word = ""): TestCounts =>
    one(/FAIL/i.test(word) ? "failed" : /SKIP/i.test(word) ? "skipped" : "passed");
  const events = all(output, /^\{.{0,80}"Action":"(pass|fail|skip)","Package":"[^"]*","Test":/gm);
  if (events.length > 0) return events.map(([, action]) => kind(action));
  if (/^=== RUN /m.test(output)) return all(output, /^ *--- (PASS|FAIL|SKIP): /gm).map(([, word]) => kind(word));
  const packages = all(output, /^(ok {2}|FAIL)\t\S+(?:\t[\d(].*| \[(?:build|setup) failed\])$/gm);
  return packages.map(([line, word]) => kind(line.includes("[no tests to run]") ? "SKIP" : word));
}

function cargo(output: string): TestCounts[] {
  const lines = all(output, /^(?:test result: \w+\. \d+ passed;| {0,8}Summary \[.{1,20}\] [\d/]+ tests? run:).*/gm);
  return lines.map(([line]) => tally(line, "passed", "failed", "ignored|skipped"));
}

function maven(output: string): TestCounts[] {
  const lines = all(output, /^(?:\[\w+\] )?Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)$/gm);
  return lines.map((line) => {
    const [run = 0, failures = 0, errors = 0, skipped = 0] = line.slice(1).map(Number);
    return { passed: Math.max(0, run - failures - errors - skipped), failed: failures + errors, skipped };
  });
}

/** Takes `extra` entries that are no tests out of the total. The failures stay, as far as there are tests for them. */
function without({ passed, failed, skipped }: TestCounts, extra: number): TestCounts {
  const ran = Math.max(Math.min(1, failed), passed + failed - extra);
  return { passed: Math.max(0, ran - failed), failed: Math.min(ran, failed), skipped };
}

function sumOf(all: readonly TestCounts[]): TestCounts {
  const sum = (key: keyof TestCounts): number => all.reduce((total, counts) => total + counts[key], 0);
  return { passed: sum("passed"), failed: sum("failed"), skipped: sum("skipped") };
}

function tally(text: string, passed: string, failed: string, skipped: string): TestCounts {
  const of = (words: string): number => total(text, new RegExp(`(\\d+) (?:${words})`, "g"));
  return { passed: of(passed), failed: of(failed), skipped: of(skipped) };
}

function one(kind: keyof TestCounts): TestCounts {
  return { passed: 0, failed: 0, skipped: 0, [kind]: 1 };
}

function total(text: string, pattern: RegExp): number {
  return all(text, pattern).reduce((sum, match) => sum + Number(match[1]), 0);
}

function all(text: string, pattern: RegExp): RegExpExecArray[] {
  return [...text.matchAll(pattern)];
}

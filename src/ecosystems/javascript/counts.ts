import type { TestCounts } from "../../goal/evidence";
import type { CountReader } from "../ecosystem";
import { all, one, sumOf, tally, total, without } from "../shared/counts";

export const COUNT_READERS: readonly CountReader[] = [tap, jestOrVitest, mocha, bun];

/** node:test with either reporter, tape, and bare TAP. */
function tap(output: string): TestCounts[] {
  const summaries = all(output, /^[#ℹ] tests +\d+\n(?:[#ℹ] [a-z]+ +\d+(?:\n|$))+/gm).map(([block]) => {
    const of = (names: string): number => total(block, new RegExp(`(?:${names}) +(\\d+)`, "g"));
    return { passed: of("pass"), failed: of("fail|cancelled"), skipped: of("skipped|skip|todo") };
  });
  // node:test counts a test that failed as expected among those that passed.
  const expected = all(output, /^ *(?:ok \d+ -|✔) .* # EXPECTED FAILURE$/gm).length;
  const corrections = { passed: -expected, failed: 0, skipped: expected };
  if (summaries.length > 0) return [without(sumOf([...summaries, corrections]), tapeExtras(output))];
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
  return lines.map(([line]) => tally(line, "passed", "failed", "skipped|todo|expected fail"));
}

function mocha(output: string): TestCounts[] {
  const blocks = all(output, /^ {2}\d+ passing \(\d+\w+\)(?:\n {2}\d+ (?:pending|failing))*/gm);
  // A failed hook is counted as one more failing test.
  const hooks = all(output, /^ +(?:\d+\) )?"(?:before|after) (?:each|all)" hook.*:$/gm).length;
  const counts = blocks.map(([block]) => tally(block, "passing", "failing", "pending"));
  return counts.length === 0 ? [] : [without(sumOf(counts), hooks)];
}

function bun(output: string): TestCounts[] {
  const blocks = all(output, /^ +\d+ pass\n(?:(?: +\d+ |snapshots: ).*\n)+Ran \d+ tests? across /gm);
  return blocks.map(([block]) => tally(block, "pass", "fail", "skip|todo"));
}

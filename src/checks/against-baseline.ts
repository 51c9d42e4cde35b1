import { readFile } from "node:fs/promises";
import { mayFail } from "../goal/allow-failing";
import { isRed, type TestResult, testKey, WHOLE_FILE } from "../goal/test-result";
import { excerptAbout } from "./excerpt";
import { firstFailing, readTests } from "./results/stored";
import type { Run } from "./run-check";

const MOST_FIXED_IN_JOURNAL = 50;

/**
 * Notes which of the baseline's red tests pass in `run`. A red run counts as green if every test that failed is under
 * `--allow-failing` and was red at the baseline.
 */
export async function againstBaseline(
  run: Run,
  baselineRuns: readonly Run[],
  allowFailing: readonly string[],
): Promise<Run> {
  const baselines = baselineRuns.filter(({ command, tests }) => command === run.command && tests?.failing.length);
  if (baselines.length === 0) return run;
  const before = (await Promise.all(baselines.map(readTests))).flatMap((tests) => tests ?? []);
  const wasRed = new Set(before.filter(isRed).map(testKey));
  const now = (await readTests(run)) ?? [];
  const red = now.filter(isRed);
  const excused =
    run.result === "fail" &&
    red.length > 0 &&
    red.every((test) => wasRed.has(testKey(test)) && mayFail(test, allowFailing));
  const fixed = now
    .filter(
      (test) => test.status === "pass" && [test, { ...test, name: WHOLE_FILE }].some((one) => wasRed.has(testKey(one))),
    )
    .slice(0, MOST_FIXED_IN_JOURNAL)
    .map(({ name, file }) => ({ name, file }));
  const fresh = red.filter((test) => !wasRed.has(testKey(test)));
  const owed = red.filter((test) => !fresh.includes(test) && !mayFail(test, allowFailing));
  const shown = await leadingWith(run, [...fresh, ...owed], red);
  return { ...shown, ...(fixed.length > 0 && { fixed }), ...(excused && { result: "pass", excused: red.length }) };
}

/** Puts the tests that matter most in front of the other red ones, in the list and in the excerpt. */
async function leadingWith(run: Run, first: readonly TestResult[], red: readonly TestResult[]): Promise<Run> {
  if (run.tests === undefined || first.every((test, at) => test === red[at])) return run;
  const failing = firstFailing([...new Set([...first, ...red])]);
  const output = await readFile(run.log, "utf8").catch(() => "");
  const excerpt = (first[0] && excerptAbout(output, first[0])) ?? run.excerpt;
  return { ...run, excerpt, tests: { ...run.tests, failing } };
}

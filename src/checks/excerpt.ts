import { anyOf } from "../ecosystems/patterns";
import { allOf } from "../ecosystems/registry";
import { type TestResult, WHOLE_FILE } from "../goal/test-result";
import { shorten } from "../goal/text";

const MAX_CHARACTERS = 1500;
const SHORT_CHARACTERS = 400;
const TAIL_CHARACTERS = 450;
const LINE_CHARACTERS = 200;
const MOST_COMMENTS = 12;

/** These match where a runner begins to explain a failure. The most reliable comes first. */
const FAILURE_STARTS = [
  anyOf(allOf("failureHeadings")),
  /^\s*not ok\b(?!.*# TODO)/,
  /^\s*(--- FAIL|FAIL\b|✖|×|panic:|Traceback|error(\[\w+\])?:|\w*Error\b|\[ERROR\])|\berror TS\d|:\d+: (fatal )?error/,
  /\b(error|fail(ed|ure)?|assert\w*)\b/i,
];
/** This many of the patterns above match only a failed test. */
const TEST_FAILURES = 2;
/** This matches a tape test in which every assertion passed. */
const TAP_PASSED = /^# .*\n(?=ok \d)(?:ok \d.*\n)+(?!ok \d|not ok)/gm;
/** node:test prints both values again in full, below the message that already compares them. */
const TAP_DUMP = /^( +)(?:expected|actual):\n(?:\1 .*\n)+/gm;
const NOISE = anyOf([/^\s*($|---$|\.\.\.$|# Subtest:|ok \d|✔|✓|TAP version)/, ...allOf("chatter")]);
const COVERAGE = anyOf(allOf("coverageRows"));

/** The part of an output that a reader needs: the first failure, and the closing summary. */
export function excerptOf(output: string, passed: boolean): string {
  if (output.length <= SHORT_CHARACTERS) return output.trim();
  const lines = tellingLines(output);
  const tail = (room: number): string[] => take(lines.slice(-room).reverse(), room).reverse();
  if (passed) return tail(SHORT_CHARACTERS).join("\n");
  const whole = tail(MAX_CHARACTERS);
  const start = firstFailure(lines);
  if (start === -1 || whole.length === lines.length) return whole.join("\n");
  if (start >= lines.length - whole.length)
    return (testFailed(lines) ? whole.slice(start - lines.length) : whole).join("\n");
  const end = tail(TAIL_CHARACTERS);
  const failure = take(lines.slice(start, lines.length - end.length), MAX_CHARACTERS - end.join("\n").length - 3);
  return [...failure, "…", ...end].join("\n");
}

/** The part of an output that explains one test's failure, and the closing summary. Undefined if it is not named. */
export function excerptAbout(output: string, { name, file }: TestResult): string | undefined {
  const title = name === WHOLE_FILE ? file : (name.split(" > ").at(-1) ?? "").replace(/ \(\d+\)$/, "");
  const lines = tellingLines(output);
  const namesIt = (line: string): boolean => line.split(title).some((rest, at) => at > 0 && !/^\w/.test(rest));
  // Runners list the results first, and explain each failure further down.
  const start = [Math.max(0, firstFailure(lines)), 0]
    .map((from) => lines.findIndex((line, at) => at >= from && namesIt(line)))
    .find((at) => at !== -1);
  if (start === undefined) return undefined;
  const summary = lines
    .slice(start + 1)
    .filter((line) => /^\W*(\w+:? +)*\d+ (passed|failed|passing|failing)|^[#ℹ] (pass|fail) /.test(line));
  const end = take(summary, TAIL_CHARACTERS);
  const failure = take(lines.slice(start), MAX_CHARACTERS - end.join("\n").length - 3);
  return [...failure, ...(start + failure.length < lines.length ? ["…", ...end] : [])].join("\n");
}

function tellingLines(output: string): string[] {
  const lines = output
    .replace(TAP_DUMP, "")
    .replace(TAP_PASSED, "")
    .split("\n")
    .filter((line) => !matches(NOISE, line));
  // With no failed test, coverage may be the very reason for the failure.
  return testFailed(lines) ? lines.filter((line) => !matches(COVERAGE, line)) : lines;
}

function testFailed(lines: readonly string[]): boolean {
  return FAILURE_STARTS.slice(0, TEST_FAILURES).some((start) => lines.some((line) => matches(start, line)));
}

function firstFailure(lines: readonly string[]): number {
  for (const pattern of FAILURE_STARTS) {
    const at = lines.findIndex((line) => matches(pattern, line));
    // TAP's comments above a failure hold the test's title, or what it printed as it crashed.
    if (at !== -1)
      return Math.max(at - MOST_COMMENTS, lines.findLastIndex((line, n) => n < at && !line.startsWith("# ")) + 1);
  }
  return -1;
}

function matches(pattern: RegExp, line: string): boolean {
  return pattern.test(line.slice(0, LINE_CHARACTERS));
}

function take(lines: readonly string[], room: number): string[] {
  const taken: string[] = [];
  let left = room;
  for (const line of lines) {
    const short = shorten(line.trimEnd(), LINE_CHARACTERS);
    left -= short.length + 1;
    if (left < 0) break;
    taken.push(short);
  }
  return taken;
}

import { mayFail } from "../goal/allow-failing";
import { currentExperiments, startedGreen } from "../goal/audit-basis";
import { baselineRun, checkViews } from "../goal/check-state";
import type { Goal } from "../goal/goal";
import { linesSummary, placeOf, spotsOf, unmeasuredWords } from "../goal/lines-words";
import { quotedCommand } from "../goal/redact";
import { describeTest } from "../goal/test-result";
import { testsOf } from "../goal/tests-view";
import { listSome, oneLine } from "../goal/text";
import { fenced, remark } from "./template";

const MOST_TESTS_NAMED = 10;
const MOST_SPOTS_NAMED = 40;
const ON_OLD_CODE = { fail: "fails", error: "cannot load", pass: "passes" } as const;

/** What the terms say about tests: which may stay red, that there is a hidden check, and that a new test is wanted. */
export function testTerms(goal: Goal): string[] {
  const { allowFailing, hiddenCheck, check } = goal.settings;
  const names = allowFailing.includes("*") ? "any" : oneLine(allowFailing.join(", "));
  const runsTests = check.some((command) => baselineRun(goal, command)?.tests !== undefined);
  return [
    allowFailing.length > 0 && remark("allowFailing", { names }),
    hiddenCheck.length > 0 && remark("hiddenCheck"),
    startedGreen(goal) && runsTests && remark("testFirst"),
  ].filter((line) => line !== false);
}

export function failingTestsText(goal: Goal): string {
  const failing = checkViews(goal).flatMap(({ state, failing, baselineFailing }) => {
    const old = new Set(baselineFailing.map(describeTest));
    const excused = (test: (typeof failing)[number]): boolean =>
      mayFail(test, goal.settings.allowFailing) && old.has(describeTest(test));
    return state === "fail" ? failing.filter((test) => !excused(test)) : [];
  });
  return failing.length === 0 ? "" : fenced("failing-tests", named(failing.map(describeTest), "\n"));
}

/** What goal-shell found out by running the tests, and any doubt that it wants the Inspector to settle. */
export function evidenceText(goal: Goal): string[] {
  const { causes = [], newTests, writtenToTest = [] } = currentExperiments(goal) ?? {};
  const { fixed = [], added = [], changed = [], stillFailing = [] } = testsOf(goal) ?? {};
  const tried = added.map(
    (test) => describeTest(test) + (test.onOldCode ? `: ${ON_OLD_CODE[test.onOldCode]} on the old code` : ""),
  );
  const lists = {
    "Tests fixed": fixed.map(describeTest),
    "Tests added": tried,
    "Tests changed": changed.map(describeTest),
    "Tests that failed before, and that the user lets fail": stillFailing.map(describeTest),
  };
  const found = [
    ...Object.entries(lists).flatMap(([label, tests]) => (tests.length > 0 ? `${label}: ${named(tests, "; ")}` : [])),
    ...causes.map(({ command, detail }) => `${quotedCommand(command)} ${detail}.`),
    ...(newTests && goal.settings.check.length > 0 && newTests.finding !== "no-code"
      ? [`New tests: ${newTests.detail}.`]
      : []),
  ];
  return [
    ...(found.length > 0 ? [fenced("evidence", found.join("\n"))] : []),
    ...(writtenToTest.length > 0 ? [remark("writtenToTest"), fenced("doubt", named(writtenToTest, "\n"))] : []),
  ];
}

/** The changed lines that the checks do not vouch for, which the Inspector should read first. */
export function linesText(goal: Goal): string[] {
  const { lines, whyUnmeasured } = currentExperiments(goal) ?? {};
  const spots = spotsOf(lines).map((spot) => oneLine(`${placeOf(spot)}: ${spot.words}`));
  const found = [linesSummary(lines), listSome(spots, MOST_SPOTS_NAMED, "\n"), unmeasuredWords(lines, whyUnmeasured)];
  const text = found.filter(Boolean).join("\n");
  return text === "" ? [] : [...(spots.length > 0 ? [remark("linesToRead")] : []), fenced("changed-lines", text)];
}

function named(texts: readonly string[], separator: string): string {
  return listSome([...new Set(texts.map((text) => oneLine(text, 300)))], MOST_TESTS_NAMED, separator);
}

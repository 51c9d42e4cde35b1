// What a commit, a report and a review say of a goal's work, a sentence each.

import { termChangeWords } from "../config/steering-words";
import { describeCounts } from "../goal/evidence";
import { auditLabel, testGroups, uncheckedWords } from "../goal/proof-words";
import { quotedCommand } from "../goal/redact";
import { listSome, oneLine, plural } from "../goal/text";
import type { CheckView, GoalView } from "../goal/view";
import { publishable } from "../proof/receipt";

const MOST_TESTS = 5;
const LONGEST_SENTENCE = 600;

export function proofLines(goal: GoalView): string[] {
  const guards = goal.checks.filter(({ role, state }) => role === "guard" && state === "pass");
  const hidden = goal.hiddenChecks.filter(({ state }) => state === "pass");
  const approval = goal.steering.findLast((entry) => entry.kind === "approved");
  return sentences(goal, [
    goal.reason,
    approval?.text && `They said: ${approval.text}`,
    ...goal.checks.filter((check) => !guards.includes(check)).map(describeCheck),
    goal.checks.length + goal.hiddenChecks.length === 0 && "No check was run.",
    guards.length > 0 && `${plural(guards.length, "guard")} passed.`,
    hidden.length > 0 && `${plural(hidden.length, "hidden check")} passed.`,
    ...testGroups(goal).map(({ label, tests }) => `${label}: ${listSome(tests, MOST_TESTS, "; ")}`),
    ...goal.story.testReasons.map((reason) => `Why a test was changed: ${reason}`),
    goal.inspection?.verdict === "pass" && goal.basis !== "inspected" && "The Inspector passed it.",
    ...goal.steering.map(
      (entry) =>
        entry.kind === "changed" && !/^(max|notifyUrl)/.test(entry.term) && `On the way: ${termChangeWords(entry)}`,
    ),
  ]);
}

export function caveatsOf(goal: GoalView): string[] {
  const overridden = goal.audit.filter(({ line }) => goal.overrides.includes(line));
  const issues = goal.queue.filter(({ kind, state }) => kind === "issue" && state !== "struck");
  return sentences(goal, [
    ...overridden.map(({ line, detail }) => `Approved despite "${auditLabel(line)}": ${detail}`),
    ...uncheckedWords(goal),
    ...goal.story.testReasons.map((reason) => `The agent changed a test: ${reason}`),
    ...issues.map(({ text, resolution }) => `The agent found: ${text} (${resolution?.resolution ?? "not settled"})`),
  ]);
}

function describeCheck({ command, baseline, state, counts, measured, excused }: CheckView): string {
  const before = { pass: "passed", fail: "failed", flaky: "was flaky", unknown: "was not run" }[baseline];
  const now = state === "pass" ? "passes now" : `is "${state}" now`;
  const figures = [measured, counts && describeCounts(counts), excused > 0 ? "excused by --allow-failing" : null];
  const shown = figures.filter((figure) => figure !== null && figure !== undefined).join(", ");
  return `${quotedCommand(command)} ${before} before and ${now}${shown && ` (${shown})`}.`;
}

function sentences(goal: GoalView, lines: (string | false | undefined)[]): string[] {
  return lines.flatMap((line) => (line ? oneLine(publishable(line, goal), LONGEST_SENTENCE) : []));
}

import { describeCounts } from "../goal/evidence";
import type { TestChanges } from "../goal/experiments";
import { redact } from "../goal/redact";
import { describeTest } from "../goal/test-result";
import { listSome, oneLine, plural } from "../goal/text";
import type { CheckView, GoalView } from "../goal/view";
import type { Item } from "./backlog";

const LONGEST_SUBJECT = 72;
const MOST_TESTS = 5;
const MOST_LINES = 20;

/** What a complete goal rests on. `retested` counts the commands that passed again on the merged files. */
export function proofOf(goal: GoalView, retested: number): string[] {
  const guards = goal.checks.filter(({ role, state }) => role === "guard" && state === "pass");
  const tests = (title: string, named: TestChanges["fixed"] = []): string | false =>
    named.length > 0 && `${title}: ${listSome(named.map(describeTest), MOST_TESTS, "; ")}.`;
  const approval = goal.steering.findLast((entry) => entry.kind === "approved");
  const hidden = goal.hiddenChecks.filter(({ state }) => state === "pass");
  return [
    goal.basis === "tested" && `Tested: ${goal.audit.find(({ line }) => line === "basis")?.detail}.`,
    ...goal.checks.filter((check) => !guards.includes(check)).map(describeCheck),
    guards.length > 0 && `${plural(guards.length, "guard")} passed, counting the checks of earlier items.`,
    hidden.length > 0 && `${plural(hidden.length, "hidden check")} passed.`,
    tests("Tests fixed", goal.tests?.fixed),
    tests("Tests added", goal.tests?.added),
    tests("Tests changed", goal.tests?.changed),
    tests("Tests still failing", goal.tests?.stillFailing),
    goal.inspection?.verdict === "pass" && "The Inspector passed it.",
    goal.basis === "approved" && `A person approved it.${approval?.text ? ` They said: ${approval.text}` : ""}`,
    goal.overrides.length > 0 && `That overrode these lines of the audit: ${goal.overrides.join(", ")}.`,
    retested > 0 && `${plural(retested, "command")} passed again on the merged files.`,
  ].flatMap((line) => (line ? oneLine(redact(line), 600) : []));
}

/** The list's and the agent's words are each put on one line, above our trailers, so that they cannot become one. */
export function commitMessage(item: Item, goal: GoalView, proof: string[]): string {
  const line = (text: string, max: number): string => oneLine(redact(text), max);
  const list = (title: string, texts: string[]): string =>
    texts.length === 0 ? "" : [title, ...texts.slice(0, MOST_LINES).map((text) => `- ${line(text, 600)}`)].join("\n");
  const paragraphs = [
    line(item.title, LONGEST_SUBJECT),
    item.title.length > LONGEST_SUBJECT ? line(item.title, 1000) : "",
    line(goal.summary ?? "", 2000),
    list("Requirements:", goal.requirements),
    list("Proof:", proof),
    `Basis: ${goal.basis}\nBacklog-Item: ${item.key}\nGoal-Id: ${goal.id}`,
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}

function describeCheck({ command, baseline, state, counts }: CheckView): string {
  const before = { pass: "passed", fail: "failed", flaky: "was flaky", unknown: "was not run" }[baseline];
  const now = state === "pass" ? "passes now" : `is "${state}" now`;
  return `\`${oneLine(command, 200)}\` ${before} before and ${now}${counts === null ? "" : ` (${describeCounts(counts)})`}.`;
}

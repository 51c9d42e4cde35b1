import { termChangeWords } from "../config/steering-words";
import { testGroups } from "../goal/proof-words";
import { redact } from "../goal/redact";
import { listSome, oneLine } from "../goal/text";
import type { GoalView } from "../goal/view";
import { checkWords } from "../goal/view-words";
import { withoutTriggers } from "./subject";

const LONGEST_PARAGRAPH = 2000;
const MOST_LISTED = 10;

/** The message of the commit that holds a whole goal: the gist of its receipt. */
export function goalMessage(goal: GoalView, subject: string, assistant: string): string {
  const saysItAll = subject.toLowerCase().endsWith(oneLine(goal.objective).replace(/\.$/, "").toLowerCase());
  const facts = [
    goal.reason,
    ...goal.checks.map((check) => `${check.command}: ${checkWords(check, 1)}`),
    ...(goal.checks.length + goal.hiddenChecks.length === 0 ? ["No check was run."] : []),
    ...testGroups(goal).map(({ label, tests }) => `${label}: ${listSome(tests, MOST_LISTED, "; ")}`),
    ...goal.story.testReasons.map((reason) => `Why a test was changed: ${reason}`),
    ...goal.steering.flatMap((entry) =>
      entry.kind === "changed" && !entry.term.startsWith("max") ? `On the way: ${termChangeWords(entry)}` : [],
    ),
  ];
  const paragraphs = [
    subject,
    saysItAll ? "" : wrapped(`Goal: ${goal.objective}`, "", "  "),
    wrapped(goal.summary ?? "", "> ", "> "),
    facts.map((fact) => wrapped(fact, "- ", "  ")).join("\n"),
    `Basis: ${goal.basis}\nGoal-Id: ${goal.id}\nAssisted-by: ${assistant}`,
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}

/** Each line starts with our own text, so that none can be a trailer, a scissors line or the start of a patch. */
function wrapped(text: string, first: string, rest: string): string {
  const lines = withoutTriggers(oneLine(redact(text), LONGEST_PARAGRAPH)).match(/\S.{0,69}(?=\s|$)|\S+/gu) ?? [];
  return lines.map((line, at) => (at === 0 ? first : rest) + line).join("\n");
}

export function modelName(model: string | null): string {
  return `Copilot:${oneLine(model ?? "default", 60).replace(/[^\w./:-]+/g, "-")}`;
}

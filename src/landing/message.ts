// The one form of a commit's message.
import { redact } from "../goal/redact";
import { wholeSummary } from "../goal/story";
import { oneLine } from "../goal/text";
import type { GoalView } from "../goal/view";
import { proofLines } from "./account";
import { withoutTriggers } from "./subject";

/** Only `subject` and `trailers` are taken as they are. The rest may be anybody's words, and is made inert. */
export interface Message {
  subject: string;
  objective?: string;
  summary?: string | null;
  facts?: readonly string[];
  trailers: Readonly<Record<string, string>>;
}

const LONGEST_PARAGRAPH = 2000;
const MOST_REQUIREMENTS = 20;

export function messageText({ subject, objective = "", summary, facts = [], trailers }: Message): string {
  const saysItAll = subject.toLowerCase().endsWith(oneLine(objective).replace(/\.$/, "").toLowerCase());
  const paragraphs = [
    subject,
    saysItAll ? "" : wrapped(`Goal: ${objective}`, "", "  "),
    wrapped(summary ?? "", "> ", "> "),
    facts.map((fact) => wrapped(fact, "- ", "  ")).join("\n"),
    Object.entries(trailers)
      .map(([name, value]) => `${name}: ${withoutTriggers(oneLine(value))}`)
      .join("\n"),
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}

/** The message of a commit that holds a whole goal: the gist of its receipt. `model` is Copilot's own choice. */
export function goalMessage(
  goal: GoalView,
  subject: string,
  model: string | null,
  trailers: Message["trailers"] = {},
): string {
  const required = goal.criteria.filter(({ by }) => by === "person").slice(0, MOST_REQUIREMENTS);
  return messageText({
    ...{ subject, objective: goal.objective, summary: wholeSummary(goal) },
    facts: [...proofLines(goal), ...required.map(({ text }) => `Required: ${text}`)],
    trailers: {
      ...{ Basis: goal.basis ?? "approved", ...trailers, "Goal-Id": goal.id },
      "Assisted-by": modelName(goal.settings.builderModel ?? model),
    },
  });
}

export function modelName(model: string | null): string {
  return `Copilot:${oneLine(model ?? "default", 60).replace(/[^\w./:-]+/g, "-")}`;
}

/** Each line starts with our own text, so that none can be a trailer, a scissors line or the start of a patch. */
function wrapped(text: string, first: string, rest: string): string {
  const lines = withoutTriggers(oneLine(redact(text), LONGEST_PARAGRAPH)).match(/\S.{0,69}(?=\s|$)|\S+/gu) ?? [];
  return lines.map((line, at) => (at === 0 ? first : rest) + line).join("\n");
}

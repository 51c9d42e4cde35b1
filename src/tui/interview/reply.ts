import * as z from "zod/mini";
import { redact } from "../../goal/redact";
import { oneLine, plainText } from "../../goal/text";
import type { InterviewQuestion } from "../../panes/dialogs/interview-round";

export const MOST_QUESTIONS = 5;
/** A reply beyond these limits is more than a person would read in a dialog. */
const MOST_ENTRIES = 20;
const LONGEST_ENTRY = 600;
const LONGEST_OBJECTIVE = 4000;
/** Only this many places where the JSON could start are tried. */
const MOST_STARTS = 200;

const entry = z.pipe(
  z.string().check(z.trim(), z.minLength(1), z.maxLength(LONGEST_ENTRY)),
  z.transform((text) => oneLine(redact(text))),
);
const entries = z._default(z.array(entry).check(z.maxLength(MOST_ENTRIES)), []);

const proposalSchema = z.object({
  objective: z.pipe(
    z.string().check(z.trim(), z.minLength(1), z.maxLength(LONGEST_OBJECTIVE)),
    z.transform((text) => plainText(redact(text))),
  ),
  criteria: z.array(entry).check(z.minLength(1), z.maxLength(MOST_ENTRIES)),
  inScope: entries,
  outOfScope: entries,
  checks: entries,
});
const goalSchema = z.object({ goal: proposalSchema });
const questionsSchema = z.object({
  questions: z.array(z.object({ question: entry, recommended: entry })).check(z.minLength(1)),
});

export type Proposal = z.output<typeof proposalSchema>;
export type InterviewReply = { questions: InterviewQuestion[] } | { goal: Proposal };

/** Reads the interviewer's message. `fault` says what is wrong with it, in words for the model and the person alike. */
export function readReply(text: string, mayAsk: boolean): InterviewReply | { fault: string } {
  const data = lastObjectIn(text);
  if (data === undefined) return { fault: "it held no JSON object with questions or a goal" };
  const asks = Array.isArray(data.questions) && data.questions.length > 0;
  if (asks && !mayAsk && !data.goal) return { fault: "it asked more questions, where the goal was due" };
  const parsed = asks && mayAsk ? questionsSchema.safeParse(data) : goalSchema.safeParse(data);
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    const what = { too_big: "too long", too_small: "empty" }[issue?.code as string] ?? "missing or of the wrong type";
    return { fault: `${issue?.path.join(".")} was ${what}` };
  }
  return "goal" in parsed.data ? parsed.data : { questions: parsed.data.questions.slice(0, MOST_QUESTIONS) };
}

/** Models put words and code fences around JSON, whatever they are told. */
function lastObjectIn(text: string): Record<string, unknown> | undefined {
  const starts = [...text.matchAll(/\{\s*"(?:questions|goal)"/g)].map(({ index }) => index).slice(-MOST_STARTS);
  for (const start of starts.reverse()) {
    try {
      return JSON.parse(text.slice(start, endOfObject(text, start)));
    } catch {
      // An earlier object may still be valid.
    }
  }
  return undefined;
}

function endOfObject(text: string, start: number): number {
  let depth = 0;
  for (const { 0: token, index } of text.slice(start).matchAll(/"(?:[^"\\]|\\.)*"|[{}]/g)) {
    if (token === "{") depth += 1;
    if (token === "}" && --depth === 0) return start + index + 1;
  }
  return text.length;
}

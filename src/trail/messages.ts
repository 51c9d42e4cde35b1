import type { Goal } from "../goal/goal";
import { messageText, modelName } from "../landing/message";
import { firstSentence, LONGEST_TITLE, subjectOf, typeOf, wordsWithin } from "../landing/subject";
import type { Iteration } from "./iterations";
import type { TrailState } from "./state";

type Wording = Pick<TrailState, "style" | "scope" | "model">;

/** The scope of a trail whose files have no folder in common. */
export const NO_SCOPE = "goal";

export function builderMessage(goal: Goal, wording: Wording, number: number, { summary }: Iteration): string {
  const words = number === 1 ? goal.objective : `address the findings of iteration ${number - 1}`;
  return message(title(wording, typeOf(goal.objective), "[B] ", words), summary, builderOf(goal, wording));
}

export function inspectorMessage(goal: Goal, wording: Wording, number: number, iteration: Iteration): string {
  const verb = { PASS: "accept", FAIL: "send back", BLOCKED: "call a person to" }[iteration.verdict];
  const judge = iteration.inspection === null ? "goal-shell:audit" : inspectorOf(goal, wording);
  return message(title(wording, "chore", "[I] ", `${verb} iteration ${number}`), iteration.reason, judge);
}

export function squashParagraphs(goal: Goal, wording: Wording): string[] {
  const scope = wording.scope === NO_SCOPE ? null : wording.scope;
  return [subjectOf(goal.objective, wording.style, scope), `Assisted-by: ${builderOf(goal, wording)}`];
}

export function builderOf({ settings }: Goal, { model }: Pick<Wording, "model">): string {
  return modelName(settings.builderModel ?? model);
}

export function inspectorOf({ settings }: Goal, { model }: Pick<Wording, "model">): string {
  return modelName(settings.inspectorModel ?? model);
}

function title({ style, scope }: Wording, type: string, mark: string, text: string): string {
  const area = scope ?? NO_SCOPE;
  const prefix = { conventional: `${type}(${area}): `, area: `${area}: `, plain: "" }[style.form] + mark;
  return prefix + wordsWithin(firstSentence(text, style), LONGEST_TITLE - prefix.length);
}

function message(subject: string, summary: string | null, assistant: string): string {
  return messageText({ subject, summary, trailers: { "Assisted-by": assistant } });
}

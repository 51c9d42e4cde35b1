// What the person has said and changed since opening the goal, in words for a model.

import type { Goal } from "../goal/goal";
import { redactCommand } from "../goal/redact";
import { droppedBy, isWords, newsOf } from "../goal/steering";
import type { TermChange, Words } from "../goal/steering-entry";
import { oneLine } from "../goal/text";
import { asTyped } from "../goal/typed-words";
import { fenced, remark } from "./template";

/** A long chat must not crowd out the goal. Notes that were sent on purpose are always given, whatever their length. */
const MOST_TYPED_CHARACTERS = 12_000;
const OUR_OPENINGS = /^Goal(?: still open: |: work until this is done\.)/;

/** Whether a prompt is one of goal-shell's own. The agent records ours and the person's in the same way. */
export function isOurPrompt(prompt: string): boolean {
  return OUR_OPENINGS.test(prompt.trimStart());
}

/** The person's words that the agent has had before. `newsText` gives the others. */
export function wordsText(goal: Goal): string {
  const news = new Set(newsOf(goal));
  const words = goal.steering.filter(isWords).filter((entry) => !news.has(entry));
  let room = MOST_TYPED_CHARACTERS;
  const kept = words.toReversed().filter(({ kind, text }) => {
    if (kind === "typed") room -= text.length;
    return kind !== "typed" || room >= 0;
  });
  if (kept.length === 0) return "";
  const left = words.length - kept.length;
  // Where the same words come twice, the later place is the one that counts.
  const quotes = [...new Set(kept.map(quote))].toReversed();
  return [remark("userSaid"), ...(left > 0 ? [remark("userSaidMore", { left })] : []), ...quotes].join("\n");
}

/** What the person has said and changed that the agent has not heard yet. */
export function newsText(goal: Goal): string {
  const news = newsOf(goal);
  // Before the first pass the agent has no older terms to tell these from.
  const changes = goal.progress.passes === 0 ? [] : news.filter((entry) => entry.kind === "changed");
  const words = news.filter(isWords);
  const mayDropTasks = changes.some(({ term }) => term === "objective" || term === "require") || words.some(isTold);
  return [
    ...(changes.length > 0 ? [remark("termsChanged"), fenced("changes", changes.flatMap(changeLines).join("\n"))] : []),
    ...words.map((entry) =>
      isTold(entry) ? `${remark("userAdds")}\n${quote(entry)}` : `${remark("sentBack")}\n${quote(entry)}`,
    ),
    ...words.flatMap((entry) =>
      entry.kind === "rejected" && entry.keptTests.length > 0
        ? remark("testsKept", { files: oneLine(entry.keptTests.join(", "), 400) })
        : [],
    ),
    ...(mayDropTasks && goal.progress.passes > 0 ? [remark("dropTasks")] : []),
  ].join("\n");
}

function isTold({ kind }: Words): boolean {
  return kind === "told";
}

function quote(entry: Words): string {
  if (entry.kind === "rejected") return fenced("note", asTyped(entry.text));
  const said = fenced("user-said", asTyped(entry.text));
  return entry.answers === null ? said : `${fenced("in-answer-to", oneLine(entry.answers, 400))}\n${said}`;
}

function changeLines({ term, from, to }: TermChange): string[] {
  const name = term === "require" ? "requirement" : term;
  if (term === "objective") return [`The objective is new. It no longer is: ${oneLine(String(from), 400)}`];
  const shown = (value: unknown): string => oneLine(redactCommand(String(value ?? "none")), 400);
  if (!Array.isArray(to)) return [`${name}: was ${shown(from)}, now ${shown(to)}`];
  return [
    ...droppedBy({ from: to, to: from }).map((text) => `Added ${name}: ${shown(text)}`),
    ...droppedBy({ from, to }).map((text) => `Dropped ${name}: ${shown(text)}`),
  ];
}

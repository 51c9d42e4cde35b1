import { putInSequence } from "./in-sequence";
import { type Entry, paragraphs, type Reading } from "./list";
import { addDependency, entryOf, type Task } from "./outline";
import type { Section } from "./sections";

export const SPEC_KIT_ID = /^[*_[]{0,2}(T\d+(?:\.\d+)?[a-z]?)\b[*_\]:.]{0,3}\s*/i;
const TAGS = /^(?:\[[^\]]{1,20}\](?!\()\s*)*/;
const IDS = String.raw`T\d+(?:\.\d+)?[a-z]?(?:(?:[\s,&+/–-]|and|to|through){1,6}T\d+(?:\.\d+)?[a-z]?)*`;
const NEEDS = new RegExp(
  String.raw`\b(?:depends? on|deps?|predecessors?|prerequisites?|blocked by)[\s:*]{1,6}(${IDS})`,
  "gi",
);
const NEEDED_BY = new RegExp(String.raw`\b(?:needed by|blocks)[\s:*]{1,6}(${IDS})`, "gi");
const ARROW = /→|-+>/;
const STORY_LINE = /^[*_]*(goal|independent test)[*_:]+\s*(.*)/i;

/** spec-kit's tasks.md. Each task needs the one before it, and neighbours marked `[P]` run side by side. */
export function readSpecKit(tasks: Task[], sections: Section[]): Reading {
  const parallelIn = new Map<Entry, Section>();
  const items = tasks.map((task, index) => {
    const [whole = "", id = ""] = SPEC_KIT_ID.exec(task.text) ?? [];
    const tags = TAGS.exec(task.text.slice(whole.length))?.[0] ?? "";
    const entry = entryOf(task, id, task.text.slice(whole.length + tags.length) || `Task ${index + 1}`);
    if (/\[P\]/i.test(tags)) parallelIn.set(entry, task.section);
    return entry;
  });
  const places = new Map(items.map(({ key }, place) => [key.toUpperCase(), place]));
  const itemNamed = (id: string): Entry | undefined => items[places.get(id.toUpperCase()) ?? -1];
  const idsIn = (text: string): string[] =>
    [...text.matchAll(/\b(T\d+(?:\.\d+)?[a-z]?)(?:\s?(?:[–-]|to|through)\s?(T\d+(?:\.\d+)?[a-z]?))?/gi)].flatMap(
      ([, from = "", to]) => {
        const [first, last] = [places.get(from.toUpperCase()), places.get(to?.toUpperCase() ?? "")];
        if (first === undefined || last === undefined) return to === undefined ? [from] : [from, to];
        return items.slice(first, last + 1).map(({ key }) => key);
      },
    );

  for (const [place, task] of tasks.entries()) {
    const item = items[place] as Entry;
    for (const { text, line } of [task, ...task.bullets, { text: item.details, line: task.line }]) {
      for (const [, ids = ""] of text.matchAll(NEEDS)) for (const id of idsIn(ids)) addDependency(item, id, line);
      for (const [, ids = ""] of text.matchAll(NEEDED_BY))
        for (const later of idsIn(ids).flatMap((id) => itemNamed(id) ?? [])) addDependency(later, item.key, line);
    }
    item.requirements = item.requirements.filter((text) => text.search(NEEDS) === -1);
  }
  // The closing notes are loose prose, so only what agrees with the file's order is taken from them.
  for (const { text, number } of sections.flatMap(({ lines }) => lines)) {
    const steps = ARROW.test(text) ? text.split(ARROW) : text.split(/\bdepends? on\b/i, 2).reverse();
    for (let step = 1; step < steps.length; step++) {
      for (const later of idsIn(steps[step] ?? "").flatMap((id) => itemNamed(id) ?? [])) {
        const earlier = idsIn(steps[step - 1] ?? "").filter((id) => Number(itemNamed(id)?.at) < Number(later.at));
        for (const id of earlier) addDependency(later, id, number);
      }
    }
  }
  putInSequence(
    items,
    (item, [first]) => parallelIn.has(item) && parallelIn.get(item) === parallelIn.get(first as Entry),
  );
  addStories(tasks, items, sections);
  return { format: "spec-kit", items, warnings: [] };
}

/** Every task is told its story's goal. The story's test can hold only once its last task is done. */
function addStories(tasks: Task[], items: Entry[], sections: Section[]): void {
  const stories = new Map<Section, { notes: string[]; test?: string; depth: number }>();
  let story: ReturnType<typeof stories.get>;
  for (const section of sections) {
    const depth = section.heading?.depth ?? 0;
    if (story && depth <= story.depth) story = undefined;
    for (const { text } of section.lines) {
      const [, name, words] = STORY_LINE.exec(text) ?? [];
      if (name === undefined) continue;
      story ??= { notes: [`This is one task of: ${section.heading?.text ?? "a story"}`], depth };
      story.notes.push(`The story's ${name.toLowerCase()}: ${words}`);
      if (name.toLowerCase() !== "goal") story.test = words;
    }
    if (story) stories.set(section, story);
  }
  for (const [place, item] of items.entries()) {
    const [own, next] = [tasks[place], tasks[place + 1]].map((task) => task && stories.get(task.section));
    item.details = paragraphs(item.details, own?.notes.join("\n"));
    if (own?.test && own !== next) item.requirements.push(own.test);
  }
}

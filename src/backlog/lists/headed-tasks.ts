// Plans with a heading for each task. The checkboxes under such a heading are its steps.
import type { MarkdownLine } from "../../config/markdown-lines";
import { listsIn } from "./body";
import { putInSequence } from "./in-sequence";
import { type Entry, newEntry } from "./list";
import { DIRECTIVE, followDirective } from "./outline";
import type { Section } from "./sections";
import { standingOfStatus, standingOfTitle } from "./standing";

/** Ticks, boxes and emphasis may come first. */
const named = (name: string): RegExp =>
  new RegExp(String.raw`^(?:\[.?\]|[^\p{L}\d])*${name}(?![\p{L}\d])[*_]*[\s:.)\]–—-]*`, "iu");
const NUMBER = String.raw`#?(\d+(?:\.\d+)*[a-z]?)`;
const TASK = named(String.raw`(?:task|ticket|(?:user )?story|item|todo|tarea|tarefa|aufgabe|tâche)\s*${NUMBER}`);
const TASK_ID = named(String.raw`((?:T|[A-Z]{1,8}-)\d+(?:\.\d+)*[a-z]?)(?=[*_\]]*\s*[:.–—-]|\s+\[)`);
const STEP = named(String.raw`step\s*${NUMBER}`);
const NUMBERED = named(String.raw`([a-z]?\d+(?:\.\d+)*)(?=[.:)]|(?<=\.\d+)\s)`);
const PHASE = named(String.raw`(?:phase|milestone|stage|part)\s*${NUMBER}`);
const BOXED = /^\[[ xX]?\]\s*()/;
const STATUS = /^[*_]*status[*_]*:[*_\s]*(.+)/i;

/** The sections that each begin a task, by the plainest sign that the file gives. `hasBoxes` is whether it has a checklist. */
export function taskHeadings(sections: Section[], hasBoxes: boolean): Map<Section, RegExp> {
  const signs: [RegExp, (section: Section) => boolean][] = [
    [TASK, () => true],
    [BOXED, () => true],
    [TASK_ID, ({ holds }) => holds !== "notes"],
    [STEP, ({ holds }) => holds !== "notes"],
    [NUMBERED, ({ holds }) => holds === "tasks"],
    [PHASE, ({ holds }) => holds !== "notes" && !hasBoxes],
  ];
  for (const [sign, fits] of signs) {
    const found = sections.filter((section) => sign.test(section.heading?.text ?? "") && fits(section));
    const depth = found.reduce((least, { heading }) => Math.min(least, heading?.depth ?? least), 7);
    // The title of a whole file may name a task too, as in "Task 12: the cart".
    const tops = found.filter(({ heading }) => heading?.depth === depth);
    const chosen = tops.length === 1 && depth === 1 ? found.filter((each) => each !== tops[0]) : tops;
    if (chosen.length > 0) return new Map(chosen.map((section) => [section, sign]));
  }
  return new Map();
}

/** The tasks, in sequence, and the sections that belong to none. */
export function readHeadedTasks(sections: Section[], heads: Map<Section, RegExp>): { items: Entry[]; rest: Section[] } {
  const bodies = new Map<Section, MarkdownLine[]>();
  const rest: Section[] = [];
  let head: Section | undefined;
  for (const section of sections) {
    const { heading, lines } = section;
    if (Number(heading?.depth) <= Number(head?.heading?.depth)) head = undefined;
    if (head !== undefined) {
      // A label is among its section's lines already.
      if (heading?.text && heading.number !== lines[0]?.number) bodies.get(head)?.push(heading);
      for (const line of lines) bodies.get(head)?.push(line);
    } else if (heads.has(section)) {
      head = section;
      bodies.set(head, [...lines]);
    } else rest.push(section);
  }
  const items = [...bodies].map(([section, body]) => entryOf(section, heads.get(section) as RegExp, body));
  // Steps are often numbered from 1 again in each part.
  if (new Set(items.map(({ key }) => key || items[0]?.key)).size < items.length || items[0]?.key === "")
    for (const [place, item] of items.entries()) item.key = String(place + 1);
  const keys = new Set(items.map(({ key }) => key));
  // What a task says that it depends on is loose prose, and the sequence holds anyway.
  for (const item of items) item.after = item.after.filter((key) => keys.has(key) || /^\d+$/.test(key));
  putInSequence(items, () => false);
  return { items, rest };
}

function entryOf({ heading, standing }: Section, sign: RegExp, body: MarkdownLine[]): Entry {
  const { text, number } = heading as MarkdownLine;
  const [name = "", key = ""] = sign.exec(text) ?? [];
  const entry = {
    ...newEntry(key, text.slice(name.length).replace(/(\*\*|~~)$/, "") || text, number),
    ...listsIn(body),
  };
  entry.details = body
    .map(({ raw }) => raw)
    .join("\n")
    .replace(/\n\s*[-*_]{3,}\s*$/, "")
    .trim();
  const said = body.filter(({ kind }) => kind === "item" || kind === "text" || kind === "wrapped");
  for (const line of said)
    if (line.box === null && DIRECTIVE.test(line.text)) followDirective(entry, line.text, line.number);
  const boxes = said.filter(({ box, raw }) => box === "open" || (box === "ticked" && raw.includes("[")));
  const isTicked = /^\[[xX]\]/.test(text) || (boxes.length > 0 && boxes.every(({ box }) => box === "ticked"));
  const status = said.map((line) => STATUS.exec(line.text)?.[1]).find(Boolean);
  const mark = isTicked ? "done" : (standingOfTitle(text) ?? standingOfTitle(status ?? "") ?? standing);
  return { ...entry, ...(mark === "open" ? standingOfStatus(status) : { mark }) };
}

import { type MarkdownLine, readMarkdown } from "../../config/markdown-lines";
import { putInSequence } from "./in-sequence";
import { type Entry, paragraphs, type Reading } from "./list";
import { type Bullet, DIRECTIVE, entryOf, type Task } from "./outline";
import type { Section } from "./sections";

/** A star after the checkbox marks a task as optional. */
export const KIRO_NUMBER = /^(\\?\*\s+)?(?:\*\*)?(\d+)(?:((?:\.\d+)+[a-z]?)\.?|\.)(?:\*\*)?\s+/;
const REFERENCE = /^[*_]*(?:validates:\s*)?requirements?[*_:\s]+((?:all\b|\d).*)/i;

/** The tasks.md of Kiro or OpenSpec. `requirements` is the requirements.md beside it, whose criteria the tasks name by number. */
export function readKiro(found: Task[], sections: Section[], requirements: string): Reading {
  const criteria = criteriaOf(readMarkdown(requirements));
  const items = nestByNumber(found).map((task) => {
    const [whole = "", , key = "", part = ""] = KIRO_NUMBER.exec(task.text) ?? [];
    const bullets = [...task.bullets, ...task.prose.map((text) => ({ ...task, text, box: null }))];
    const directives = bullets.filter(({ text }) => DIRECTIVE.test(text));
    const title = task.text.slice(whole.length).replace(whole.split("**").length === 2 ? "**" : "", "");
    const entry = entryOf({ ...task, bullets: directives, prose: [] }, key + part, title);
    addBullets(entry, bullets, criteria);
    return entry;
  });
  const waves = wavesOf(sections);
  // Nothing in a task can need another task that starts no earlier than its own last wave.
  const runsBeside = (item: Entry, group: Entry[]): boolean =>
    group.every(({ key }) => Number(waves.get(item.key)?.at(-1)) <= Number(waves.get(key)?.[0]));
  putInSequence(items, runsBeside);
  return { format: items.every(({ key }) => key.includes(".")) ? "OpenSpec" : "Kiro", items, warnings: [] };
}

/** Sub-tasks are often not indented, so `3.1` goes under `3` by its number. */
function nestByNumber(tasks: Task[]): Task[] {
  const parents = new Map<string | undefined, Task>();
  return tasks.filter((task) => {
    const [, , number, part] = KIRO_NUMBER.exec(task.text) ?? [];
    const parent = part === undefined ? undefined : parents.get(number);
    if (part === undefined) parents.set(number, task);
    parent?.bullets.push(task, ...task.bullets, ...task.prose.map((text) => ({ ...task, text, box: null })));
    return parent === undefined;
  });
}

function addBullets(entry: Entry, bullets: Bullet[], criteria: Map<string, string>): void {
  const details: string[] = [];
  const named = new Set<string>();
  let isWanted = true;
  for (const { text, box } of bullets) {
    const isOptional = box !== null && /^\\?\*\s/.test(text);
    if (box !== null) isWanted = !isOptional;
    if (box === "open" && isWanted) entry.tasks.push(text);
    const numbers = box === null ? numbersIn(REFERENCE.exec(text)?.[1] ?? "") : [];
    const texts = numbers.flatMap((number) => criteria.get(number) ?? []);
    if (isWanted) for (const criterion of texts) named.add(criterion);
    if (isOptional) details.push(`- Optional: ${text.replace(/^\\?\*\s+/, "")}`);
    else if (box !== null) details.push(`- ${box === "ticked" ? "Done already: " : ""}${text}`);
    else if (texts.length < Math.max(numbers.length, 1) && !DIRECTIVE.test(text)) details.push(`  - ${text}`);
  }
  entry.requirements = [...named];
  entry.details = paragraphs(details.join("\n"));
}

/** `2.1, 4.1-4.3` is 2.1, 4.1, 4.2 and 4.3. */
function numbersIn(text: string): string[] {
  return [...text.matchAll(/(\d+)\.(\d{1,3})(?:\s?[-–]\s?\1\.(\d{1,3}))?/g)].flatMap(([, story, from, to = from]) =>
    Array.from({ length: Number(to) - Number(from) + 1 }, (_, step) => `${story}.${Number(from) + step}`),
  );
}

/** The numbered criteria under each `Requirement N` heading, by `N.M`. */
function criteriaOf(lines: MarkdownLine[]): Map<string, string> {
  const criteria = new Map<string, string>();
  let story: string | undefined;
  let latest = "";
  for (const { kind, text, raw } of lines) {
    if (kind === "heading")
      story = /^requirement (\d+)/i.exec(text)?.[1] ?? (/criteria/i.test(text) ? story : undefined);
    if (kind === "wrapped" && latest !== "") criteria.set(latest, `${criteria.get(latest)} ${text}`);
    if (kind !== "item") continue;
    const number = /^\s*(\d+)[.)]/.exec(raw)?.[1];
    latest = story && number ? `${story}.${number}` : "";
    if (latest !== "") criteria.set(latest, text);
  }
  return criteria;
}

/** The waves that each top-level task has a part in, in order, from the JSON at the end of some files. */
function wavesOf(sections: Section[]): Map<string, number[]> {
  const code = sections.flatMap(({ lines }) => lines.filter(({ kind }) => kind === "code").map(({ text }) => text));
  const [, graph = ""] = code.join("").split('"waves"');
  const waves = new Map<string, number[]>();
  for (const [wave, [, tasks = ""]] of [...graph.matchAll(/"tasks"\s*:\s*\[([^\]]*)/g)].entries()) {
    for (const [, key = ""] of tasks.matchAll(/"(\d+)[\d.]*"/g)) waves.set(key, [waves.get(key)?.[0] ?? wave, wave]);
  }
  return waves;
}

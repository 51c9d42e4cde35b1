import type { MarkdownLine } from "../../config/markdown-lines";
import { type Entry, ListFault, newEntry } from "./list";
import type { Section } from "./sections";
import { standingOfTitle } from "./standing";

export interface Bullet {
  text: string;
  box: MarkdownLine["box"];
  line: number;
  depth: number;
}

/** A task at the top of the list, with all that is indented under it. */
export interface Task extends Bullet {
  bullets: Bullet[];
  /** Its paragraphs, tables and code. */
  prose: string[];
  section: Section;
}

export const DIRECTIVE = /^[*_]{0,2}(after|depends on|check)[*_]{0,2}\s*:[*_]{0,2}\s*(.*)$/i;

/** Takes each bullet for which `isTask` holds out of its section's lines, with all that belongs to it. */
export function takeTasks(section: Section, isTask: (line: MarkdownLine) => boolean): Task[] {
  const tasks: Task[] = [];
  let task: Task | undefined;
  let bullet: Bullet | undefined;
  let blockIsInside = false;
  for (const line of section.lines.splice(0)) {
    const { kind, text, box, depth, number } = line;
    if (kind === "blank" || (kind === "item" && text === "")) continue;
    if (kind !== "code") blockIsInside = task !== undefined && depth > task.depth;
    if (task && (kind === "item" ? blockIsInside : kind !== "code" && DIRECTIVE.test(text))) {
      bullet = { text, box, line: number, depth };
      task.bullets.push(bullet);
    } else if (task && kind === "item" && box === null && DIRECTIVE.test(text)) {
      task.bullets.push({ text, box, line: number, depth });
    } else if (kind === "item" && isTask(line)) {
      task = { text, box, line: number, depth, bullets: [], prose: [], section };
      bullet = task;
      tasks.push(task);
    } else if (bullet && continues(bullet, line)) {
      bullet.text += ` ${text}`;
    } else if (task && blockIsInside) {
      if (!text.startsWith("<!--")) task.prose.push(kind === "code" ? line.raw : text);
      bullet = undefined;
    } else {
      section.lines.push(line);
      if (kind !== "markup") task = bullet = undefined;
    }
  }
  return tasks;
}

function continues(bullet: Bullet, { kind, text, depth }: MarkdownLine): boolean {
  if (kind === "wrapped") return !/^(>|\*\*|_Req)/i.test(text);
  // An empty line may have come into the middle of a sentence.
  return kind === "text" && depth > bullet.depth && /^\p{Ll}/u.test(text);
}

/** A task as an item: checkboxes under it are sub-tasks, and plain bullets other than `after:` and `check:` are criteria. */
export function entryOf(task: Task, key: string, title: string): Entry {
  const entry = newEntry(key, title, task.line);
  entry.details = task.prose.join("\n");
  entry.mark = task.box === "ticked" ? "done" : (standingOfTitle(title) ?? task.section.standing);
  entry.group = task.section.group;
  for (const { text, box, line } of task.bullets) {
    if ((box === null && followDirective(entry, text, line)) || standingOfTitle(text) !== undefined) continue;
    if (box === null) entry.requirements.push(text);
    else if (box === "open") entry.tasks.push(text);
  }
  return entry;
}

/** Whether the text is `after:` or `check:`, which it then adds to the entry. */
export function followDirective(entry: Entry, text: string, line: number): boolean {
  const [, name, value = ""] = DIRECTIVE.exec(text) ?? [];
  if (name?.toLowerCase() === "check") entry.checks.push(...commandsIn(value, line));
  else if (name !== undefined) for (const needed of keysIn(value)) addDependency(entry, needed, line);
  return name !== undefined;
}

export function addDependency(entry: Entry, key: string, line: number): void {
  entry.after.push(key);
  entry.afterAt ??= new Map();
  entry.afterAt.set(key, line);
}

function keysIn(value: string): string[] {
  const words = value.split(/[\s,;&]+/).map((word) => word.replace(/^[#`]|[.`]$/g, ""));
  return words.filter((word) => !/^(|and|items?|tasks?|steps?|none|nothing|-)$/i.test(word));
}

function commandsIn(value: string, line: number): string[] {
  // A command that does not start with a code span may hold backticks of its own.
  const spans = value.startsWith("`")
    ? [...value.matchAll(/(`{1,3})(.+?)\1/g)].map(([, , span = ""]) => span)
    : [value];
  const commands = spans.map((command) => command.trim()).filter(Boolean);
  if (commands.length === 0) throw new ListFault(line, '"check:" has no command. Write it as check: `npm test`.');
  return commands;
}

import { readMarkdown } from "../../config/markdown-lines";
import { listSome, plural } from "../../goal/text";
import { KIRO_NUMBER, readKiro } from "./kiro";
import type { Reading } from "./list";
import { entryOf, outlineOf } from "./outline";
import { readSpecKit, SPEC_KIT_ID } from "./spec-kit";

/** A plain checklist, or the tasks.md of spec-kit or Kiro, told apart by how most of its tasks begin. */
export function readMarkdownList(text: string, readBeside: (name: string) => string | undefined): Reading {
  const { tasks, sections } = outlineOf(readMarkdown(text));
  const mostBegin = (start: RegExp): boolean => tasks.filter(({ text }) => start.test(text)).length > tasks.length / 2;
  if (mostBegin(SPEC_KIT_ID)) return readSpecKit(tasks, sections);

  const items = tasks.map((task, index) => entryOf(task, String(index + 1), task.text));
  // A numbered checklist that gives its own order is no Kiro file.
  if (mostBegin(KIRO_NUMBER) && items.every(({ after }) => after.length === 0))
    return readKiro(tasks, sections, readBeside("requirements.md") ?? "");

  const plain = [...new Set(tasks.map(({ section }) => section))]
    .flatMap(({ lines }) => lines)
    .flatMap(({ kind, number }) => (kind === "item" ? String(number) : []));
  const left = `Left out ${plural(plain.length, "bullet")} with no checkbox, at line ${listSome(plain)}.`;
  return { format: "Markdown", items, warnings: plain.length > 0 ? [left] : [] };
}

import { labelWords } from "../../config/goal-file-labels";
import type { MarkdownLine } from "../../config/markdown-lines";
import { oneLine } from "../../goal/text";
import { type Standing, standingOf, standingOfTitle } from "./standing";

/** What stands under one heading, or under a label such as `**Done:**`. */
export interface Section {
  heading: MarkdownLine | null;
  lines: MarkdownLine[];
  /** Whether its heading, or one above it, says that it holds tasks, or that it holds something else. */
  holds: "tasks" | "notes" | undefined;
  standing: Standing;
  /** Its heading, where that names a part of the work. */
  group?: string;
}

type Meaning = Pick<Section, "holds" | "standing">;

const LABEL_DEPTH = 7;
const UNSAID: Meaning = { holds: undefined, standing: "open" };
const NOTES =
  /(?:^| )(?:notes?|criteria|assumptions?|assumed|risks?|questions|considerations|principles|approach|decisions)$|^(?:(?:project |solution )?overview|summary|context|background|problem(?: statement)?|motivation|goals?|objectives?|scope|in scope|constraints|prerequisites|architecture|references|resources|links|legend|(?:table of )?contents|verification|validation|post completion|definition of done|done when|success metrics|(?:final|review|validation|verification|completion) checklist|files?(?: (?:map|structure|to \w+))?)$/;

/** Splits a file at its headings and labels. A title that stands over the whole file says nothing about its parts. */
export function sectionsOf(lines: MarkdownLine[]): Section[] {
  const title = titleOf(lines);
  const margin = lines.reduce((least, { kind, depth }) => (kind === "item" ? Math.min(least, depth) : least), 99);
  const above: Section[] = [];
  let section: Section = { heading: null, lines: [], ...UNSAID };
  const sections = [section];
  let firstBullet: MarkdownLine | undefined;
  const begin = (heading: MarkdownLine): void => {
    while ((above.at(-1)?.heading?.depth ?? 0) >= heading.depth) above.pop();
    const parent = above.at(-1);
    const own = heading === title ? undefined : meaningOf(heading.text, parent);
    const isGroup = own === undefined && heading !== title && heading.depth < LABEL_DEPTH;
    const { holds, standing } = parent === undefined || parent.standing === "open" ? (own ?? parent ?? UNSAID) : parent;
    section = { heading, lines: [], holds, standing, group: isGroup ? oneLine(heading.text, 200) : parent?.group };
    sections.push(section);
    above.push(section);
    firstBullet = undefined;
  };
  for (const [at, line] of lines.entries()) {
    const atMargin = line.depth <= margin;
    const isUnderLabel = section.heading?.depth === LABEL_DEPTH;
    if (line.kind === "heading") begin(line);
    else if (atMargin && isLabel(line, lines[at + 1]) && (isUnderLabel || meaningOf(line.text) !== undefined)) {
      begin({ ...line, depth: LABEL_DEPTH });
      if (line.kind !== "item") section.lines.push(line);
    } else if (line.kind !== "front-matter") {
      // A label covers one list: checkboxes after its plain bullets are no longer under it.
      if (isUnderLabel && atMargin && line.box !== null && firstBullet?.box === null)
        begin({ ...line, text: "", depth: LABEL_DEPTH });
      if (line.kind === "item" && atMargin) firstBullet ??= line;
      section.lines.push(line);
    }
  }
  return sections;
}

function titleOf(lines: MarkdownLine[]): MarkdownLine | undefined {
  const [first, ...others] = lines.filter(({ kind }) => kind === "heading");
  const isOverAll = first !== undefined && others.every(({ depth }) => depth > first.depth);
  return isOverAll && !lines.slice(0, first.number).some(({ kind }) => kind === "item") ? first : undefined;
}

function meaningOf(heading: string, parent?: Meaning): Meaning | undefined {
  const standing = standingOf(heading);
  if (standing !== undefined) return { holds: "tasks", standing };
  if (NOTES.test(labelWords(heading)) && heading.length < 60) return { holds: "notes", standing: "open" };
  // A tick may only decorate a heading.
  const remarked = standingOfTitle(heading.replace(/^[✅✔✓☑]/u, ""));
  return remarked && { holds: parent?.holds, standing: remarked };
}

/** `Done:`, `**Notes**`, or a bullet `Done` with others under it. */
function isLabel({ kind, text, box, depth }: MarkdownLine, next: MarkdownLine | undefined): boolean {
  if (text.length > 60) return false;
  if (kind === "item") return box === null && Number(next?.depth) > depth && standingOf(text) !== undefined;
  return (
    (kind === "text" || kind === "wrapped") &&
    (/:[*_]*$|^\*\*[^*]+\*\*$/.test(text) || (kind === "text" && standingOf(text) !== undefined))
  );
}

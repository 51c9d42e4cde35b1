import { labelWords, splitLabel } from "./goal-file-labels";
import type { MarkdownLine } from "./markdown-lines";

/** An entry of a list section, with the label that it stands under. */
export interface Item {
  label: string | null;
  text: string;
  /** A line of a code block, or an entry escaped with a backslash: to be taken as it is. */
  literal: boolean;
}

/** Words of a sentence that only announces a list, such as "All of these must hold:". */
const ANNOUNCES =
  /\b(these|following|below|criteria|must (all )?(hold|be (true|met))|(done|complete|finished) (when|if))\b/i;
const BOOKKEEPING_COLUMN = /^(|id|no|nr|ref|status|state|done|met|priority|owner)$/;
const MAIN_COLUMN = /\b(criteri(on|a)|requirements?|description|conditions?)\b/;

/** A section's entries. A wrapped entry is joined; a table's row is one, and so is a line with no bullet. */
export function readItems(section: MarkdownLine[]): Item[] {
  const lines = section.filter(({ kind, text }) => text !== "" && kind !== "markup");
  const items: Item[] = [];
  let label: string | null = null;
  let bulleted: Item | undefined;
  for (const [at, line] of lines.entries()) {
    const { kind, text } = line;
    const literal = kind === "code" || text.startsWith("\\");
    const labelled = literal || kind === "row" ? undefined : splitLabel(text);
    const isPlain = (kind === "text" || kind === "wrapped") && !labelled;
    const leadsIn = isPlain && line.depth < 2 && isLeadIn(line, lines[at + 1]);
    if (labelled?.rest === "" || kind === "heading" || leadsIn) {
      const own: string | null = leadsIn && ANNOUNCES.test(text) ? label : text.replace(/^[*_]+|[*_:]{1,5}$/g, "");
      label = labelled?.rest === "" ? labelled.label : own;
      bulleted = undefined;
    } else if (bulleted && isPlain && (kind === "wrapped" || line.depth >= 2)) {
      bulleted.text += ` ${text}`;
    } else {
      const words = line.cells ? rowText(line.cells) : literal && kind !== "code" ? text.slice(1) : text;
      items.push({ label: labelled?.label ?? label, text: labelled?.rest ?? words, literal });
      bulleted = kind === "item" ? items.at(-1) : undefined;
    }
  }
  return items;
}

function isLeadIn({ kind, text }: MarkdownLine, next: MarkdownLine | undefined): boolean {
  const beforeList = next?.kind === "item" || next?.kind === "row";
  if (/:[*_]{0,2}$/.test(text)) return beforeList || (next !== undefined && ANNOUNCES.test(text));
  return beforeList && kind === "text" && ANNOUNCES.test(text);
}

/** `| 1 | Loads fast | 100 ms |` under `| # | Criterion | Target |` is `Loads fast (Target: 100 ms)`. */
function rowText(cells: [head: string, text: string][]): string {
  const filled = cells.filter(([, text]) => text !== "");
  const telling = filled.filter(([head, text]) => !BOOKKEEPING_COLUMN.test(labelWords(head)) || text.length > 16);
  const main = telling.length === 1 ? telling[0] : telling.find(([head]) => MAIN_COLUMN.test(labelWords(head)));
  const others = telling
    .filter((cell) => cell !== main)
    .map(([head, text]) => `${head}: ${text}`)
    .join("; ");
  if (main === undefined) return others || filled.map(([, text]) => text).join(" ");
  return others === "" ? main[1] : `${main[1]} (${others})`;
}

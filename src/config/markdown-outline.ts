// This reads only the Markdown that a goal file needs, and accepts the loose forms that people type.

import { plainText } from "../goal/text";

export interface OutlineLine {
  text: string;
  /** `fence` marks the first or last line of a code block, and `inside` a line between them. */
  code: "fence" | "inside" | null;
  /** This is set for a `#` heading or an underlined one. */
  heading: { level: number; title: string } | null;
}

const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/;
const BULLET = /^\s*(?:[-*+–—]\s+|[•◦▪‣·]\s*|\(?(?:\d{1,4}|[a-z])[.)]\s+)/;
const CHECKBOX = /^\s*(?:\[[ xX✓]?\](?!\()|[☐☑☒✓✔✅])\s*/;

export function outline(text: string): OutlineLine[] {
  const lines: OutlineLine[] = [];
  let fence: string | undefined;
  for (const line of text.split("\n")) {
    const mark = FENCE.exec(line)?.[1];
    const previous = lines.at(-1);
    if (fence !== undefined) {
      const closes = mark?.startsWith(fence) && line.trim() === mark;
      lines.push({ text: line, code: closes ? "fence" : "inside", heading: null });
      if (closes) fence = undefined;
    } else if (mark !== undefined) {
      lines.push({ text: line, code: "fence", heading: null });
      fence = mark;
    } else if (/^(={3,}|-{3,})$/.test(line.trim()) && previous && canBeUnderlined(previous, lines.at(-2))) {
      previous.heading = { level: line.includes("=") ? 1 : 2, title: previous.text.trim() };
      previous.text += `\n${line}`;
    } else {
      const [, hashes, title] = /^\s*(#{1,6}(?=\s)|#{2,6}(?=\p{L}))(.*)$/u.exec(plainText(line)) ?? [];
      lines.push({
        text: line,
        code: null,
        heading: hashes ? { level: hashes.length, title: (title ?? "").trim() } : null,
      });
    }
  }
  return lines;
}

/** Returns a list item's words without its bullet or checkbox, or undefined for a line that is not an item. */
export function itemText(line: string): string | undefined {
  const bare = line.replace(BULLET, "").replace(CHECKBOX, "");
  return bare === line ? undefined : bare.trim();
}

/** Reduces a heading or label to lower-case words, so that `## 2. **Refined Goal**:` becomes `refined goal`. */
export function labelWords(title: string): string {
  return title
    .slice(0, 200)
    .toLowerCase()
    .replace(/[^\p{L}]+/gu, " ")
    .trim();
}

export function isRule(line: string): boolean {
  return /^[-*_]{3,}$/.test(line.replace(/\s/g, ""));
}

function canBeUnderlined(line: OutlineLine, before: OutlineLine | undefined): boolean {
  const startsBlock =
    before === undefined || before.text.trim() === "" || before.heading !== null || itemText(before.text) !== undefined;
  const isPlain =
    line.code === null && line.heading === null && line.text.trim() !== "" && itemText(line.text) === undefined;
  return isPlain && (startsBlock || line.text.length <= 40);
}

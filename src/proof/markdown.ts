// The pieces of Markdown that a receipt is made of. No text that goes through them can become markup.
import { oneLine, plainText } from "../goal/text";

const MOST_BULLETS = 100;

export function section(title: string, body: string): string[] {
  return body === "" ? [] : [`### ${title}`, body];
}

export function table(head: string[], rows: string[][]): string {
  if (rows.length === 0) return "";
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

export function bullets(items: string[]): string {
  const more = items.length > MOST_BULLETS ? [`and ${items.length - MOST_BULLETS} more`] : [];
  return [...items.slice(0, MOST_BULLETS), ...more].map((item) => `- ${item}`).join("\n");
}

/** One line of inert text. A code span stays one; mentions, issue numbers and addresses become code, which links nothing. */
export function prose(text: string): string {
  return oneLine(text)
    .split(/(`[^`]+`|(?:https?:\/\/|www\.)[^\s`]+|(?<!\w)@[\w/-]+|#\d+)/)
    .map((part, at) =>
      at % 2 === 0 ? part.replace(/[\\`*_[\]<>|~&#$]/g, "\\$&") : cellCode(part.replace(/^`|`$/g, "")),
    )
    .reduce((line, part) => (line.endsWith("`") && part.startsWith("`") ? `${line} ${part}` : line + part), "")
    .replace(/^[-+=]|(?<=^\d+)[.)]/, "\\$&");
}

/** In a table, a bar ends the cell even inside a code span. */
export function cellCode(text: string): string {
  return text.includes("|") ? oneLine(text).replace(/[\\`*_[\]<>|~&#$@:]/g, "\\$&") : code(text);
}

export function code(text: string): string {
  const line = oneLine(text);
  const fence = "`".repeat(longestBackticks(line) + 1);
  return fence.length > 1 || line === "" ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

export function codeBlock(text: string): string {
  const fence = "`".repeat(Math.max(2, longestBackticks(text)) + 1);
  return `${fence}text\n${plainText(text).trimEnd()}\n${fence}`;
}

function longestBackticks(text: string): number {
  return Math.max(0, ...(plainText(text).match(/`+/g) ?? []).map((run) => run.length));
}

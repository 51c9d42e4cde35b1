// The parser is large, so whatever runs at start-up must import this file, and those that use it, lazily.
import markdownIt, { type Token } from "markdown-it";
import { plainText } from "../goal/text";

/**
 * `wrapped` goes on from the item above it, and `row` is a table's data.
 * `markup` says nothing itself: a fence, a rule, an underline, a comment or a table's head.
 */
export type LineKind = "blank" | "heading" | "item" | "wrapped" | "text" | "code" | "row" | "markup" | "front-matter";

export interface MarkdownLine {
  number: number;
  kind: LineKind;
  /** As it is in the file. */
  raw: string;
  /** Without indentation, hashes, bullet or checkbox. */
  text: string;
  /** A heading's level, or else the columns of indentation. */
  depth: number;
  box: "open" | "ticked" | null;
  /** A row's cells, each with the head of its column. */
  cells?: [head: string, text: string][];
  /** It opens a code block or a comment that runs to the end of the file. */
  unclosed?: true;
}

const BULLET = /^(?:[-*+–—](?:\s+|(?=\[.?\]))|[•◦▪‣·●○■]\s*|\(?(?:\d{1,9}|[a-z])[.)]\s+)/;
const CHECKBOX = /^(?:\[\s{0,3}(?:([xX✓✔])|[-~/])?\s{0,3}\](?![(:])|[☐⬜]|([☑☒✓✔✅]))\ufe0f?\s*/;
const RULE = /^[-*_][-*_\s]+[-*_]$/;
const FRONT_MATTER = /^\s*(---|\+\+\+)[ \t]*\n\s*[\w"'-]+ ?[:=](?:.*\n){1,20000}?\1[ \t]*(?=\n|$)/;

// A quotation stays plain text, so that a quoted heading or task is never taken for the file's own.
const parser = markdownIt({ html: true }).disable(["blockquote", "reference", "inline", "text_join"]);
// The library's own tokens are slow to make, which shows in a list of several megabytes.
parser.block.State = class extends parser.block.State {
  override push(type: string, tag: string, nesting: Token["nesting"]): Token {
    this.level += Math.min(nesting, 0);
    const token = { type, tag, level: this.level, map: null, content: "", markup: "", children: null } as Token;
    this.level += Math.max(nesting, 0);
    this.tokens.push(token);
    return token;
  }
};

export function readMarkdown(text: string): MarkdownLine[] {
  const lines = text.split("\n").map(lineOf);
  const frontMatter = FRONT_MATTER.exec(text)?.[0].split("\n").length ?? 0;
  for (const line of lines.slice(0, frontMatter)) line.kind = "front-matter";
  const tokens = parser.parse(withoutInnerFences(lines.map(tidy)).join("\n"), {});
  for (const [at, token] of tokens.entries()) {
    if (token.map === null || token.level > Number(token.type === "list_item_open")) continue;
    const block = lines.slice(...token.map).filter(({ kind }) => kind !== "blank" || token.type === "fence");
    if (token.type === "table_open") markTable(block, tokens, at);
    else MARKERS[token.type]?.(block, token);
  }
  return lines;
}

function lineOf(raw: string, index: number): MarkdownLine {
  const shown = plainText(raw).replace(/[\n\u00a0\u202f\ufeff\u200b]/g, " ");
  const text = shown.trim();
  const depth = shown.slice(0, shown.length - shown.trimStart().length).replaceAll("\t", "    ").length;
  return { number: index + 1, kind: text === "" ? "blank" : "text", raw, text, depth, box: null };
}

/** People indent as they please and type any bullet, so the parser gets each line flush left with a standard one. */
function tidy({ kind, text }: MarkdownLine): string {
  if (kind !== "text") return "";
  if (RULE.test(text)) return text;
  const bare = text.replace(BULLET, "");
  if (bare === text && !CHECKBOX.test(text)) return text.replace(/^#{2,6}(?=\p{L})/u, "$& ");
  return /^(```[^`]*|~~~.*)$/.test(bare) ? bare : "- item";
}

/** People put code blocks into a sample of Markdown without making the outer fence longer, as the standard asks. */
function withoutInnerFences(texts: string[]): string[] {
  let outer = "";
  let isInner = false;
  return texts.map((text) => {
    const [, fence, language] = /^(`{3,}|~{3,})\s*(\S*)/.exec(text) ?? [];
    if (outer === "" && fence !== undefined) outer = text;
    else if (fence === undefined || !outer.startsWith(fence) || outer[fence.length] === fence[0]) return text;
    else if (isInner || (language !== "" && /^\W+(md|markdown)$/i.test(outer))) {
      isInner = language !== "";
      return "code";
    } else if (language === "") outer = "";
    return text;
  });
}

const MARKERS: Record<string, (block: MarkdownLine[], token: Token) => void> = {
  list_item_open([first, ...rest]): void {
    if (first === undefined) return;
    const bare = first.text.replace(BULLET, "");
    const box = CHECKBOX.exec(bare);
    first.kind = "item";
    first.text = bare.slice(box?.[0].length).replace(/^[-*+]$/, "");
    first.box = box && (box[1] || box[2] ? "ticked" : "open");
    mark(rest, "wrapped");
  },
  heading_open(block, { tag }): void {
    if (block.length > 1) mark(block.splice(-1), "markup");
    const line = block.at(-1) as MarkdownLine;
    Object.assign(line, { kind: "heading", depth: Number(tag[1]), text: line.text.replace(/^#+\s*|\s#+$/g, "") });
  },
  fence(block, { markup }): void {
    const closed = block.length > 1 && block.at(-1)?.text.startsWith(markup);
    mark(block, "code");
    mark(closed ? [...block.slice(0, 1), ...block.slice(-1)] : block.slice(0, 1), "markup");
    if (!closed && block[0]) block[0].unclosed = true;
  },
  html_block(block, { content }): void {
    if (!content.startsWith("<!--")) return;
    if (content.trimEnd().endsWith("-->")) mark(block, "markup");
    else if (!content.includes("-->") && block[0]) block[0].unclosed = true;
  },
  hr: (block) => mark(block, "markup"),
};

function markTable(block: MarkdownLine[], tokens: Token[], start: number): void {
  const rows: string[][] = [];
  for (let at = start; tokens[at]?.type !== "table_close"; at++) {
    const { type, content } = tokens[at] as Token;
    if (type === "tr_open") rows.push([]);
    if (type === "inline") rows.at(-1)?.push(content);
  }
  mark(block.slice(0, 2), "markup");
  for (const [at, line] of block.slice(2).entries()) {
    // Markdown takes a sentence right under a table for one more row.
    if (!line.text.includes("|")) continue;
    line.kind = "row";
    line.cells = rows[at + 1]?.map((text, column) => [rows[0]?.[column] ?? "", text]);
  }
}

function mark(lines: MarkdownLine[], kind: LineKind): void {
  for (const line of lines) line.kind = kind;
}

import type { Tone } from "../../config/theme";
import { plainText } from "../../goal/text";
import { displayText, glyphsOf, takeCells, textWidth } from "./cells";

/** Make these with `span`, which removes escape sequences from the text. */
export interface Span {
  text: string;
  tone: Tone;
  bold?: boolean;
  inverse?: boolean;
  /** The text cursor stands at its start. */
  cursor?: boolean;
  /** Its line is scrolled into view after a key. */
  selected?: boolean;
  /** Its line is left out of a header or footer when the screen is short. */
  spare?: boolean;
  click?: () => void;
}

export type Line = Span[];

export const BLANK: Line = [];

export function span(text: string, tone: Tone = "text", extras: Omit<Span, "text" | "tone"> = {}): Span {
  return { text: displayText(text), tone, ...extras };
}

export function bold(text: string, tone: Tone = "text"): Span {
  return span(text, tone, { bold: true });
}

export function muted(text: string): Span {
  return span(text, "muted");
}

export function spaces(count: number): Span {
  return span(" ".repeat(Math.max(0, count)));
}

export function lineWidth(line: Line): number {
  return line.reduce((sum, part) => sum + textWidth(part.text), 0);
}

export function clip(line: Line, width: number): Line {
  if (lineWidth(line) <= width) return line;
  if (width < 1) return [];
  const kept: Line = [];
  let room = width - 1;
  for (const part of line) {
    const text = takeCells(part.text, room);
    if (text !== part.text) return [...kept, { ...part, text: `${text}…` }];
    kept.push(part);
    room -= textWidth(text);
  }
  return kept;
}

export function pad(line: Line, width: number): Line {
  const clipped = clip(line, width);
  return [...clipped, spaces(width - lineWidth(clipped))];
}

/** Puts `left` and `right` at the two ends of one line, and cuts `left` if both do not fit. */
export function spread(left: Line, right: Line, width: number): Line {
  return right.length === 0 ? clip(left, width) : [...pad(left, width - lineWidth(right) - 1), spaces(1), ...right];
}

export function heading(title: string, aside: Line, width: number): Line {
  const tail = aside.length > 0 ? [spaces(1), ...aside] : [];
  const rule = "─".repeat(Math.max(0, width - textWidth(title) - 1 - lineWidth(tail)));
  return [bold(title, "muted"), spaces(1), span(rule, "border"), ...tail];
}

interface WrapOptions {
  tone?: Tone;
  bold?: boolean;
  /** This starts the first line, and the other lines are indented to match. */
  lead?: Line;
  maxLines?: number;
}

export function wrap(text: string, width: number, options: WrapOptions = {}): Line[] {
  const { tone = "text", lead = [], maxLines = Number.POSITIVE_INFINITY } = options;
  const indent = lineWidth(lead);
  const room = Math.max(2, width - indent);
  // Accents take no cells, so the text is cut at several times the length that can be shown.
  const rows = plainText(text.slice(0, maxLines * room * 8))
    .split("\n")
    .flatMap((row) => wrapRow(displayText(row), room));
  const shown = rows.slice(0, maxLines);
  if (rows.length > maxLines) shown.push(`${takeCells(shown.pop() ?? "", room - 1)}…`);
  return shown.map((row, index) => [
    ...(index === 0 ? lead : [spaces(indent)]),
    { text: row, tone, bold: options.bold ?? false },
  ]);
}

/** Lays items out like words, never splitting one. */
export function flow(items: Line[], width: number, gap: Span = muted(" · ")): Line[] {
  const lines: Line[] = [];
  for (const item of items) {
    const last = lines.at(-1);
    if (last && lineWidth([...last, gap, ...item]) <= width) last.push(gap, ...item);
    else lines.push([...item]);
  }
  return lines;
}

export function clickable(line: Line, click: () => void): Line {
  return line.map((part) => ({ click, ...part }));
}

export function spare(lines: Line[]): Line[] {
  return lines.map((line) => line.map((part) => ({ ...part, spare: true })));
}

export function pointer(selected: boolean): Span {
  return span(selected ? "❯ " : "  ", "accent", { selected });
}

function wrapRow(text: string, width: number): string[] {
  const rows: string[] = [];
  let rest = text.trimEnd();
  for (;;) {
    const fitting = takeCells(rest, width) || (glyphsOf(rest)[0] ?? "");
    if (fitting.length >= rest.length) return [...rows, rest];
    const space = rest.lastIndexOf(" ", fitting.length);
    const end = space > fitting.length / 3 ? space : fitting.length;
    rows.push(rest.slice(0, end));
    // An accent on the dropped space is dropped too.
    rest = rest.slice(end).replace(/^[\s\p{Mn}\p{Me}]+/u, "");
    if (rest === "") return rows;
  }
}

import type { Tone } from "../../config/theme";
import { messageOf } from "../../goal/errors";
import { plainText } from "../../goal/text";
import { displayText, revealControls, takeCells } from "../draw/cells";
import { BLANK, bold, type Line, muted, span, wrap } from "../draw/lines";

// Longer text is cut, since it is better read in a pager.
const MAX_LINES = 20_000;
const MAX_LINE_LENGTH = 2000;

export type Format = (text: string, width: number) => Line[];

export class Document {
  private state: { text: string } | { error: string } | null = null;
  private laidOut: { width: number; lines: Line[] } | undefined;

  constructor(
    load: () => Promise<string>,
    private readonly format: Format,
    loaded: () => void,
  ) {
    void this.fetch(load).then(loaded);
  }

  lines(width: number): Line[] {
    if (!this.state) return [[muted("Loading…")]];
    if ("error" in this.state) return wrap(this.state.error, width, { tone: "danger", lead: [span("✗ ", "danger")] });
    if (this.laidOut?.width !== width) this.laidOut = { width, lines: this.format(this.state.text, width) };
    return this.laidOut.lines;
  }

  private async fetch(load: () => Promise<string>): Promise<void> {
    try {
      this.state = { text: await load() };
    } catch (error) {
      this.state = { error: messageOf(error) };
    }
  }
}

export function diffLines(diff: string, width: number): Line[] {
  if (diff.trim() === "") return [[muted("No files changed.")]];
  const rows = diff.trimEnd().split("\n");
  const lines: Line[] = [];
  let inHunk = false;
  for (const row of rows.slice(0, MAX_LINES)) {
    if (row.startsWith("diff --git ")) {
      inHunk = false;
      if (lines.length > 0) lines.push(BLANK);
      lines.push(...wrap(fileOf(row), width, { bold: true, lead: [bold("● ", "accent")] }));
    } else if (row.startsWith("@@")) {
      inHunk = true;
      lines.push([span(row.slice(0, MAX_LINE_LENGTH), "accent")]);
    } else if (inHunk && /^[-+ ]/.test(row)) {
      const sign = row.charAt(0);
      const tone = sign === "+" ? "success" : sign === "-" ? "danger" : "muted";
      const code = revealControls(row.slice(1, sign === " " && row.endsWith("\r") ? -1 : undefined));
      lines.push(...folded(code, width - 2, tone).map((line) => [span(`${sign} `, tone), ...line]));
    } else if (!/^(index |--- |\+\+\+ )/.test(row) || lines.length === 0) lines.push(...folded(row, width, "muted"));
  }
  if (rows.length <= MAX_LINES) return lines;
  return [...lines, ...wrap(`${rows.length - MAX_LINES} more lines: run goalctl diff.`, width, { tone: "warning" })];
}

export function logLines(log: string, width: number): Line[] {
  if (log.trim() === "") return [[muted("No output.")]];
  const rows = plainText(log).trimEnd().split("\n");
  const skipped =
    rows.length > MAX_LINES ? [[span(`${rows.length - MAX_LINES} earlier lines left out`, "warning")]] : [];
  return [...skipped, ...rows.slice(-MAX_LINES).flatMap((row) => folded(row, width, "text"))];
}

/** Breaks a line of code at the edge, keeping its spaces. */
function folded(row: string, width: number, tone: Tone): Line[] {
  const lines: Line[] = [];
  let rest = displayText(row.length > MAX_LINE_LENGTH ? `${row.slice(0, MAX_LINE_LENGTH)}…` : row).trimEnd();
  do {
    const text = takeCells(rest, Math.max(2, width));
    lines.push([{ text, tone }]);
    rest = rest.slice(text.length);
  } while (rest !== "");
  return lines;
}

function fileOf(header: string): string {
  const [, from, to] = /^diff --git "?a\/(.*?)"? "?b\/(.*?)"?\r?$/.exec(header) ?? [];
  if (from === undefined) return header;
  return from === to ? from : `${from} → ${to}`;
}

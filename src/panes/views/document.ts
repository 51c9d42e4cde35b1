import type { Tone } from "../../config/theme";
import { messageOf } from "../../goal/errors";
import { plainText } from "../../goal/text";
import { displayText, takeCells } from "../draw/cells";
import { type Line, muted, span, wrap } from "../draw/lines";

// Longer text is cut, since it is better read in a pager.
export const MAX_LINES = 20_000;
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

export function logLines(log: string, width: number): Line[] {
  if (log.trim() === "") return [[muted("No output.")]];
  const rows = plainText(log).trimEnd().split("\n");
  const skipped =
    rows.length > MAX_LINES ? [[span(`${rows.length - MAX_LINES} earlier lines left out`, "warning")]] : [];
  return [...skipped, ...rows.slice(-MAX_LINES).flatMap((row) => folded(row, width, "text"))];
}

/** Breaks a line of code at the edge, keeping its spaces. */
export function folded(row: string, width: number, tone: Tone): Line[] {
  const lines: Line[] = [];
  let rest = displayText(row.length > MAX_LINE_LENGTH ? `${row.slice(0, MAX_LINE_LENGTH)}…` : row).trimEnd();
  do {
    const text = takeCells(rest, Math.max(2, width));
    lines.push([{ text, tone }]);
    rest = rest.slice(text.length);
  } while (rest !== "");
  return lines;
}

import { styleText } from "node:util";
import type { Lines } from "../goal/lines";
import { linesSummary, SPOT_MARKS, spotsOf } from "../goal/lines-words";
import { type DiffRow, markDiff } from "../goal/marked-diff";
import { redact } from "../goal/redact";

type Style = Parameters<typeof styleText>[0];

const STYLES: Partial<Record<DiffRow["kind"], Style>> = {
  file: "bold",
  header: "bold",
  hunk: "cyan",
  "+": "green",
  "-": "red",
};
const SPOT_STYLES = { unrun: "yellow", survivor: "magenta" } as const;

/** A unified diff. If some of its lines never ran, or have a mutant that survived, a margin marks them. */
export function diffText(diff: string, lines: Lines | null, coloured: boolean): string {
  const paint = (style: Style | undefined, text: string): string => (coloured && style ? styleText(style, text) : text);
  const rows = markDiff(diff, spotsOf(lines));
  const hasMargin = rows.some((row) => "spot" in row && row.spot !== undefined);
  const width = rows.reduce((most, row) => Math.max(most, String(("number" in row && row.number) || "").length), 0);
  const margin = (mark: string = " ", number: number | string = ""): string =>
    hasMargin ? `${mark} ${String(number).padStart(width)} ` : "";
  const text = rows.flatMap((row) => {
    if (!("number" in row)) return paint(STYLES[row.kind], row.text);
    const { spot, number, ends } = row;
    if (spot === undefined) return paint("dim", margin(" ", number)) + paint(STYLES[row.kind], row.text);
    const marked = [
      margin(SPOT_MARKS[spot.kind], number) + row.text,
      ...(ends ? [`${margin()}└ ${redact(spot.words)}`] : []),
    ];
    return marked.map((line) => paint(SPOT_STYLES[spot.kind], line));
  });
  return [...(hasMargin ? [linesSummary(lines), ""] : []), ...text, ""].join("\n");
}

export function showsColour(env: NodeJS.ProcessEnv): boolean {
  return process.stdout.isTTY && process.stdout.hasColors(env);
}

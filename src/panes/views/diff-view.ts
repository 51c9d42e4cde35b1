import type { Tone } from "../../config/theme";
import type { Lines } from "../../goal/lines";
import { placeOf, rangeOf, SPOT_MARKS, type Spot, spotsOf } from "../../goal/lines-words";
import { type DiffRow, markDiff } from "../../goal/marked-diff";
import { redact } from "../../goal/redact";
import { plural } from "../../goal/text";
import { revealControls } from "../draw/cells";
import { BLANK, bold, flow, type Line, lineWidth, muted, spaces, span, wrap } from "../draw/lines";
import type { Scroll } from "../draw/page";
import { folded, MAX_LINES } from "./document";

const TONES: Readonly<Record<Spot["kind"], Tone>> = { unrun: "warning", survivor: "claimed" };
const CODE_TONES = { "+": "success", "-": "danger", " ": "muted" } as const;
const METER_CELLS = 10;
/** This much of the code before a mark is shown with it. */
const LINES_BEFORE = 4;

/** The first line of each mark, in the diffs that have been laid out. */
const markStarts = new WeakMap<Line, Spot>();

/** Draws a diff with line numbers. With `measured`, the margin marks the lines that need the person's eyes. */
export function diffLines(diff: string, width: number, measured: Lines | null = null): Line[] {
  if (diff.trim() === "") return [[muted("No files changed.")]];
  const rows = markDiff(diff, spotsOf(measured));
  const shown = rows.slice(0, MAX_LINES);
  const digits = shown.reduce((most, row) => Math.max(most, String(("number" in row && row.number) || "").length), 0);
  const started = new Set<Spot>();
  const lines = shown.flatMap((row, at): Line[] => {
    if (row.kind === "file") return [...(at > 0 ? [BLANK] : []), ...fileHeading(row, width)];
    if (row.kind === "header") return [];
    if (row.kind === "hunk") return [[spaces(digits + 3), span(row.text.slice(0, width), "accent")]];
    if (!("number" in row)) return folded(row.text, width, "muted");
    const drawn = codeLines(row, digits, width);
    if (row.spot !== undefined && !started.has(row.spot)) {
      started.add(row.spot);
      markStarts.set(drawn[0] as Line, row.spot);
    }
    return drawn;
  });
  if (rows.length <= MAX_LINES) return lines;
  return [...lines, ...wrap(`${rows.length - MAX_LINES} more lines: run goalctl diff.`, width, { tone: "warning" })];
}

/** How much of the change ran, with the meaning of each mark. */
export function linesMeter(lines: Lines | null, width: number): Line[] {
  if (!lines || lines.changed === 0) return [];
  const { changed, run, survivors, mutants = survivors.length } = lines;
  const filled = Math.floor((METER_CELLS * run) / changed);
  const meter = [span("▮".repeat(filled), "success"), span("▯".repeat(METER_CELLS - filled), TONES.unrun)];
  const marked = (kind: Spot["kind"], text: string): Line => [
    bold(SPOT_MARKS[kind], TONES[kind]),
    span(` ${text}`, TONES[kind]),
  ];
  const items = [
    [...meter, bold(` ${run} of ${plural(changed, width < 44 ? "line" : "changed line")} ran`)],
    ...(run < changed ? [marked("unrun", `${changed - run} never ran`)] : []),
    ...(survivors.length > 0
      ? [marked("survivor", `${survivors.length} of ${plural(mutants, "mutant")} survived`)]
      : []),
    ...(survivors.length === 0 && mutants > 0
      ? [[span(`✓ ${mutants} of ${plural(mutants, "mutant")} caught`, "success")]]
      : []),
  ];
  return flow(items, width, spaces(3));
}

/** Lists the spots. Those in one file that have the same words share a row. */
export function spotLines(lines: Lines | null, width: number): Line[] {
  const rows = new Map<string, [Spot, ...Spot[]]>();
  for (const spot of spotsOf(lines)) {
    const key = `${spot.file}\0${spot.words}`;
    rows.set(key, [...(rows.get(key) ?? []), spot] as [Spot, ...Spot[]]);
  }
  return [...rows.values()].flatMap((spots) => {
    const [{ kind, file, words }] = spots;
    const lead = [bold(`${SPOT_MARKS[kind]} `, TONES[kind])];
    return wrap(`${file}:${spots.map(rangeOf).join(", ")}  ${redact(words)}`, width, { lead });
  });
}

/** Goes from mark to mark in a diff, and round again at its end. */
export class MarkCursor {
  private index: number | undefined;
  private step = 0;

  move(step: 1 | -1): void {
    this.step += step;
  }

  /** Scrolls to the mark that was asked for, once the diff has loaded. Returns the lines with that mark picked out. */
  follow(lines: Line[], scroll: Scroll): { lines: Line[]; position: string } {
    const starts = lines.flatMap((line, at) => (markStarts.has(line) ? at : []));
    if (starts.length > 0 && this.step !== 0) {
      const wanted = (this.index ?? (this.step > 0 ? -1 : 0)) + this.step;
      this.index = ((wanted % starts.length) + starts.length) % starts.length;
      this.step = 0;
      Object.assign(scroll, { top: Math.max(0, (starts[this.index] ?? 0) - LINES_BEFORE), reveal: false });
    }
    const at = starts[this.index ?? -1];
    const spot = markStarts.get(lines[at ?? -1] ?? BLANK);
    if (at === undefined || spot === undefined) return { lines, position: "" };
    const picked = (lines[at] ?? []).map((part, column) => (column < 2 ? { ...part, inverse: true } : part));
    return {
      lines: lines.with(at, picked),
      position: `${placeOf(spot)} · mark ${(this.index ?? 0) + 1} of ${starts.length}`,
    };
  }
}

function fileHeading({ name, added, removed }: Extract<DiffRow, { kind: "file" }>, width: number): Line[] {
  const lines = wrap(name, width, { bold: true, lead: [bold("● ", "accent")] });
  const counts = [
    ...(added > 0 ? [span(` +${added}`, "success")] : []),
    ...(removed > 0 ? [span(` -${removed}`, "danger")] : []),
  ];
  const last = lines.at(-1) ?? [];
  const room = width - lineWidth([...last, ...counts]) - 1;
  return room < 1 ? lines : lines.with(-1, [...last, span(` ${"─".repeat(room)}`, "border"), ...counts]);
}

function codeLines(
  { kind, text, number, spot, ends }: Extract<DiffRow, { number?: number; kind: "+" | "-" | " " }>,
  digits: number,
  width: number,
): Line[] {
  const tone = spot ? TONES[spot.kind] : CODE_TONES[kind];
  const code = revealControls(text.slice(1, kind === " " && text.endsWith("\r") ? -1 : undefined));
  const drawn = folded(code, width - digits - 5, tone).map((line, at) => [
    bold(spot ? SPOT_MARKS[spot.kind] : " ", tone),
    span(` ${String((at === 0 && number) || "").padStart(digits)} `, spot ? tone : "muted"),
    span(at === 0 ? `${kind} ` : "  ", tone),
    ...line,
  ]);
  const lead = [spaces(digits + 3), span("└ ", tone)];
  return spot && ends ? [...drawn, ...wrap(redact(spot.words), width, { tone, bold: true, lead })] : drawn;
}

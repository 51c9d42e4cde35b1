import type { GoalView } from "../goal/view";
import type { Line } from "./draw/lines";
import type { Layer } from "./layer";

export interface Spoken {
  goal: GoalView | null;
  /** These lines hold the dialog or view that has the keyboard, and any notice. */
  lines: string[];
  typed: string | null;
}

/** At this width few lines are wrapped. */
const WIDTH = 400;
/** A long diff or log is read a page at a time. */
const PAGE_LINES = 40;
const DRAWING = /[\u2500-\u259f▮▯▸▾]+/g;

export function spokenLayer(layer: Layer | undefined): Omit<Spoken, "goal"> {
  if (layer === undefined) return { lines: [], typed: null };
  const { title = "", header = [], body, footer = [] } = layer.draw(WIDTH);
  const { scroll } = layer;
  scroll.height = PAGE_LINES;
  const followed = scroll.reveal ? body.findIndex((line) => line.some((part) => part.selected || part.cursor)) : -1;
  if (followed !== -1) scroll.top = followed - (followed % PAGE_LINES);
  scroll.top = Math.max(0, Math.min(scroll.top, body.length - PAGE_LINES));
  const shown = [...header, ...body.slice(scroll.top, scroll.top + PAGE_LINES), ...footer];
  const typed = shown.find((line) => line.some(({ cursor }) => cursor));
  const lines = [title, ...shown.filter((line) => line !== typed).map((line) => wordsOf(line).trim())];
  return { lines: lines.filter(Boolean), typed: typed ? wordsOf(typed).trimStart() : null };
}

function wordsOf(line: Line): string {
  const text = line.map((part) => part.text).join("");
  return text.replace(DRAWING, " ").replace(/ {2,}/g, " ");
}

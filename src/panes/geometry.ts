import type { PaneLayout } from "./actions";
import { clamp, type Rect } from "./draw/page";

export interface Size {
  cols: number;
  rows: number;
}

/** Copilot always has the top left of the terminal. */
export interface Split {
  child: Size;
  side: Rect | null;
  status: Rect | null;
}

export const DEFAULT_LAYOUT: Readonly<PaneLayout> = { width: 40, hidden: false };

const MIN_COPILOT_COLS = 80;
const MIN_SIDE_COLS = 28;
const READING_COLS = 100;
const DIALOG_COLS = 84;
// A narrower strip of Copilot beside a dialog would show only cut-off letters.
const MIN_MARGIN_COLS = 14;

/** A goal is always visible: when the pane is hidden or has no room, the status line shows it. */
export function split({ cols, rows }: Size, layout: PaneLayout, hasGoal: boolean): Split {
  if (hasGoal && !layout.hidden && hasRoomForSide(cols)) {
    const width = sideWidth(layout.width, cols);
    return { child: { cols: cols - width, rows }, side: { x: cols - width, y: 0, width, height: rows }, status: null };
  }
  if (rows < 2 || (layout.hidden && !hasGoal)) return { child: { cols, rows }, side: null, status: null };
  return { child: { cols, rows: rows - 1 }, side: null, status: lastRow({ cols, rows }) };
}

/** With no Copilot, the side pane and the place for dialogs are both the whole terminal. */
export function wholeScreen(size: Size): Split {
  return { child: size, side: { x: 0, y: 0, width: size.cols, height: size.rows }, status: null };
}

export function hasRoomForSide(cols: number): boolean {
  return cols >= MIN_COPILOT_COLS + MIN_SIDE_COLS;
}

export function sideWidth(wanted: number, cols: number): number {
  return clamp(Math.round(wanted), MIN_SIDE_COLS, cols - MIN_COPILOT_COLS);
}

export function lastRow({ cols, rows }: Size): Rect {
  return { x: 0, y: rows - 1, width: cols, height: 1 };
}

/** A view covers Copilot and does not resize it, so that closing the view leaves the screen as it was. */
export function readingRect({ cols, rows }: Size, { side }: Split): Rect {
  const width = cols < READING_COLS + 30 ? cols : Math.max(READING_COLS, side?.width ?? 0, Math.round(cols * 0.6));
  return { x: cols - width, y: 0, width, height: rows };
}

export function dialogWidth(place: "centre" | "bottom", { child }: Split): number {
  return place === "bottom" || child.cols < DIALOG_COLS + 2 * MIN_MARGIN_COLS ? child.cols : DIALOG_COLS;
}

export function dialogRect(place: "centre" | "bottom", wantedHeight: number, size: Size, shared: Split): Rect {
  const width = dialogWidth(place, shared);
  const rows = wantedHeight > shared.child.rows ? size.rows : shared.child.rows;
  const height = Math.min(wantedHeight, rows);
  // The top edge is fixed, so that a dialog grows downwards as it is typed into.
  const y = place === "bottom" ? rows - height : Math.min(Math.floor(rows / 5), rows - height);
  return { x: Math.floor((shared.child.cols - width) / 2), y, width, height };
}

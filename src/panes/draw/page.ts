import type { Line } from "./lines";

export interface Page {
  title?: string;
  header?: Line[];
  body: Line[];
  footer?: Line[];
}

export interface Point {
  x: number;
  y: number;
}

export interface Rect extends Point {
  width: number;
  height: number;
}

/** `divider` is a line down the left side, and `border` is a rounded box. */
export type Frame = "divider" | "border";

/** Drawing keeps `top` in range and records `height`. */
export interface Scroll {
  top: number;
  height: number;
  /** Bring the selected line into view at the next drawing. */
  reveal: boolean;
}

/** This many cells surround the text. The last column before the border holds the scrollbar. */
export const INSETS: Readonly<Record<Frame, { left: number; right: number; vertical: number }>> = {
  divider: { left: 2, right: 2, vertical: 0 },
  border: { left: 2, right: 3, vertical: 1 },
};

export function newScroll(): Scroll {
  return { top: 0, height: 1, reveal: true };
}

export function innerWidth(frame: Frame, width: number): number {
  return Math.max(1, width - INSETS[frame].left - INSETS[frame].right);
}

export function pageHeight({ header = [], body, footer = [] }: Page, frame: Frame): number {
  return header.length + body.length + footer.length + 2 * INSETS[frame].vertical;
}

export function within({ x, y, width, height }: Rect, point: Point): boolean {
  return point.x >= x && point.x < x + width && point.y >= y && point.y < y + height;
}

export function clamp(value: number, lowest: number, highest: number): number {
  return Math.max(lowest, Math.min(highest, value));
}

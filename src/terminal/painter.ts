import { BLANK, type Cell, linkSequence, sameCell, styleSequence } from "./cells";
import type { Point } from "./emulator";

/** A frame this short arrives in one piece, so it cannot flicker and needs no synchronized output. */
const SHORT_FRAME = 96;
/** From this many blanks, erasing them is shorter than writing them and moving on. */
const ERASE_FROM = 10;
const HIDE_CURSOR = "\x1b[?25l";
const SHOW_CURSOR = "\x1b[?25h";
const PICTOGRAPH = /\p{Extended_Pictographic}/u;

/** Turns each frame into the bytes that change the last one into it. Autowrap must be off. */
export class Painter {
  #shown: Cell[][] | undefined;
  #output = "";
  #style = "";
  #link = "";
  /** Where the real cursor is; x is -1 when that is unknown. */
  #x = -1;
  #y = 0;
  #cursorShown: boolean | undefined;

  /** Makes the next frame start from a cleared screen, as after a resize. */
  forget(): void {
    this.#shown = undefined;
    this.#cursorShown = undefined;
    this.#x = -1;
  }

  /** Wraps a sequence that draws at the cursor, and may move it. */
  at({ x, y }: Point, sequence: string): string {
    this.#x = -1;
    return `\x1b[${y + 1};${x + 1}H${sequence}`;
  }

  /** A hidden cursor is placed too: input methods open their window there. */
  paint(frame: Cell[][], cursor: Point & { hidden: boolean }): string {
    const isFresh = this.#shown === undefined;
    this.#output = isFresh ? "\x1b[m\x1b[2J" : "";
    if (isFresh) this.#style = "";
    for (const [y, row] of frame.entries()) if (row !== this.#shown?.[y]) this.#paintRow(y, row, this.#shown?.[y]);
    this.#shown = frame;
    this.#setLink("");
    this.#moveTo(cursor.x, cursor.y);

    const isSynchronized = isFresh || this.#output.length > SHORT_FRAME;
    const hides = (isSynchronized || cursor.hidden) && this.#cursorShown !== false;
    const shows = !cursor.hidden && (hides || !this.#cursorShown);
    this.#cursorShown = !cursor.hidden;
    const output = (hides ? HIDE_CURSOR : "") + this.#output + (shows ? SHOW_CURSOR : "");
    return isSynchronized ? `\x1b[?2026h${output}\x1b[?2026l` : output;
  }

  #paintRow(y: number, row: Cell[], shown: Cell[] | undefined): void {
    let overdrawnUntil = 0;
    for (let x = 0; x < row.length; x++) {
      const cell = row[x] as Cell;
      if (cell.width === 0 || (x >= overdrawnUntil && sameCell(cell, shown?.[x] ?? BLANK))) continue;
      const isUncertain = hasUncertainWidth(cell);
      // A move also keeps the terminal from joining this cluster to the one before.
      if (isUncertain) this.#x = -1;
      this.#moveTo(x, y);
      this.#setStyle(cell.style);
      this.#setLink(cell.link);

      const blanks = countStaleBlanks(row, shown, x);
      if (blanks >= ERASE_FROM) {
        this.#output += `\x1b[${blanks}X`;
        x += blanks - 1;
      } else if (isUncertain) {
        // A terminal may draw it narrower, leaving old text, or in parts that cover the cells after it.
        this.#output += cell.width === 2 ? `\x1b[2X${cell.text}` : cell.text;
        this.#x = -1;
        overdrawnUntil = Math.max(overdrawnUntil, x + 2 * [...cell.text].length);
      } else {
        this.#output += cell.text;
        this.#x = x + cell.width < row.length ? x + cell.width : -1;
      }
    }
  }

  #moveTo(x: number, y: number): void {
    if (this.#x < 0 || y !== this.#y) this.#output += `\x1b[${y + 1};${x + 1}H`;
    else if (x === this.#x - 1) this.#output += "\b";
    else if (x !== this.#x) this.#output += `\x1b[${x + 1}G`;
    this.#x = x;
    this.#y = y;
  }

  #setStyle(style: string): void {
    if (style !== this.#style) this.#output += styleSequence(style);
    this.#style = style;
  }

  #setLink(link: string): void {
    if (link !== this.#link) this.#output += linkSequence(link);
    this.#link = link;
  }
}

/** Terminals disagree on the width of emoji and other clusters. */
function hasUncertainWidth({ text }: Cell): boolean {
  return text.length > 1 || (text >= "\u2000" && PICTOGRAPH.test(text));
}

/** Returns the length of the run of blanks from `start`, up to the last one that still shows something else. */
function countStaleBlanks(row: Cell[], shown: Cell[] | undefined, start: number): number {
  let count = 0;
  for (let x = start; x < row.length && sameCell(row[x] as Cell, BLANK); x++) {
    if (!sameCell(shown?.[x] ?? BLANK, BLANK)) count = x - start + 1;
  }
  return count;
}

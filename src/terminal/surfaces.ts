import { BLANK, blankHalfCharacters, type Cell, readCells } from "./cells";
import { createXterm, parseNow } from "./xterm";

/** A rectangle that the app draws. Positions count from 0. Each row is text with SGR sequences only, `width` cells wide. */
export interface Surface {
  x: number;
  y: number;
  width: number;
  rows: string[];
}

const CONTROLS_BUT_SGR = /\x1b(?!\[[\d;:]*m)|[\x00-\x1a\x1c-\x1f\x7f-\x9f]/g;

/** Lays surfaces beside and over the child's cells; later ones lie on top. */
export class SurfaceStack {
  readonly #scratch = createXterm(2, 1, 0);
  #strips: { x: number; y: number; cells: Cell[] }[] = [];
  #parsed = new Map<string, Cell[]>();
  #composed: { child: Cell[] | undefined; cells: Cell[] }[] = [];

  set(surfaces: readonly Surface[]): void {
    const parsed = new Map<string, Cell[]>();
    this.#strips = surfaces.flatMap(({ x, y, width, rows }) =>
      rows.map((row, index) => {
        const key = `${width} ${row}`;
        const cells = parsed.get(key) ?? this.#parsed.get(key) ?? this.#parse(row, Math.max(0, width));
        parsed.set(key, cells);
        return { x, y: y + index, cells };
      }),
    );
    this.#parsed = parsed;
    this.#composed = [];
  }

  covers(x: number, y: number): boolean {
    return this.#strips.some((strip) => strip.y === y && x >= strip.x && x < strip.x + strip.cells.length);
  }

  /** Returns the whole screen, with the child's cells at its top left. An unchanged row is the same array as before. */
  compose(child: Cell[][], cols: number, rows: number): Cell[][] {
    this.#composed = Array.from({ length: rows }, (_, y) => {
      const old = this.#composed[y];
      if (old !== undefined && old.child === child[y] && old.cells.length === cols) return old;
      const cells = new Array<Cell>(cols).fill(BLANK);
      place(cells, 0, child[y] ?? []);
      for (const strip of this.#strips) if (strip.y === y) place(cells, strip.x, strip.cells);
      return { child: child[y], cells };
    });
    return this.#composed.map(({ cells }) => cells);
  }

  #parse(row: string, width: number): Cell[] {
    // Two spare columns catch any text that is too long.
    if (this.#scratch.cols < width + 2) this.#scratch.resize(width + 2, 1);
    parseNow(this.#scratch, `\x1b[?7l\x1b[m\r\x1b[2K${row.replace(CONTROLS_BUT_SGR, "")}`);
    return readCells(this.#scratch, this.#scratch.buffer.active.getLine(0), width);
  }
}

function place(row: Cell[], left: number, cells: Cell[]): void {
  const end = Math.min(row.length, left + cells.length);
  for (let x = Math.max(0, left); x < end; x++) row[x] = cells[x - left] as Cell;
  blankHalfCharacters(row);
}

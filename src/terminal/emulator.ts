import type { Terminal } from "@xterm/headless";
import { BLANK, type Cell, linkSequence, readCells, sameCell, styleSequence } from "./cells";
import { OpaqueSequenceScanner } from "./opaque-sequences";
import { ScreenRows } from "./screen-rows";
import { createXterm, isCursorHidden, isInsideSequence, parseNow } from "./xterm";

export interface ScreenText {
  lines: string[];
  cursorX: number;
  cursorY: number;
  cursorHidden: boolean;
}

export interface Point {
  x: number;
  y: number;
}

/** This many lines are kept to print again at exit, which is enough for a long help text or stack trace. */
const SCROLLBACK = 2000;

export class Emulator {
  readonly xterm: Terminal;
  /** Gets each image or tmux passthrough whole; xterm has no hook for either. */
  onOpaqueSequence: (sequence: string) => void = () => {};
  readonly #rows: ScreenRows;
  readonly #scanner = new OpaqueSequenceScanner(
    (text) => parseNow(this.xterm, text),
    (sequence) => this.onOpaqueSequence(sequence),
  );

  constructor(cols: number, rows: number) {
    this.xterm = createXterm(cols, rows, SCROLLBACK);
    this.#rows = new ScreenRows(this.xterm);
  }

  /** Parses the output before it returns, so the pty is read no faster than it can be parsed. */
  write(output: string): void {
    this.#scanner.push(output);
  }

  /** Whether the output so far stops in the middle of an escape sequence. */
  get midSequence(): boolean {
    return this.#scanner.holding || isInsideSequence(this.xterm);
  }

  get cursor(): Point & { hidden: boolean } {
    const { cursorX, cursorY } = this.xterm.buffer.active;
    return { x: Math.min(cursorX, this.xterm.cols - 1), y: cursorY, hidden: isCursorHidden(this.xterm) };
  }

  /** The rows are shared between calls, and must not be changed. */
  cells(): Cell[][] {
    return this.#rows.cells();
  }

  screenText(): ScreenText {
    const { x, y, hidden } = this.cursor;
    return { lines: this.#rows.lines(), cursorX: x, cursorY: y, cursorHidden: hidden };
  }

  /** Returns what the child would have left on a real terminal, with colours and links. Wrapped lines are rejoined. */
  normalText(): string {
    const { normal } = this.xterm.buffer;
    const lines: Cell[][] = [];
    for (let y = 0; y < normal.length; y++) {
      const line = normal.getLine(y);
      const cells = readCells(this.xterm, line, this.xterm.cols);
      const started = line?.isWrapped ? lines.at(-1) : undefined;
      // A wide character that wraps leaves an empty cell behind, which is no part of the text.
      if (started && cells[0]?.width === 2 && isUnwritten(normal.getLine(y - 1)?.getCell(this.xterm.cols - 1))) {
        started.pop();
      }
      if (started) started.push(...cells);
      else lines.push(cells);
    }
    const texts = lines.map(styledText);
    const used = texts.slice(0, texts.findLastIndex((text) => text !== "") + 1);
    return used.map((text) => `${text}\r\n`).join("");
  }
}

function isUnwritten(cell: { getCode(): number; getWidth(): number } | undefined): boolean {
  return cell?.getCode() === 0 && cell.getWidth() === 1;
}

function styledText(cells: Cell[]): string {
  const used = cells.slice(0, cells.findLastIndex((cell) => !sameCell(cell, BLANK)) + 1);
  let text = "";
  let before = BLANK;
  for (const cell of [...used.filter(({ width }) => width > 0), { ...BLANK, text: "" }]) {
    if (cell.style !== before.style) text += styleSequence(cell.style);
    if (cell.link !== before.link) text += linkSequence(cell.link);
    text += cell.text;
    before = cell;
  }
  return text;
}

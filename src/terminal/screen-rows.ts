import type { IBufferLine, Terminal } from "@xterm/headless";
import { type Cell, readCells } from "./cells";
import { packedBytesOf } from "./xterm";

/** One row of the screen. Its cells and its text are worked out only when they are first asked for. */
interface Row {
  line: IBufferLine | undefined;
  bytes: Buffer | undefined;
  cells?: Cell[];
  text?: string;
}

/** Reads an emulator's screen. A row that has not changed gives the same array again, so later steps can skip it. */
export class ScreenRows {
  #rows: Row[] = [];
  #cols = 0;

  constructor(private readonly xterm: Terminal) {}

  cells(): Cell[][] {
    return this.#read().map((row) => (row.cells ??= readCells(this.xterm, row.line, this.#cols)));
  }

  lines(): string[] {
    return this.#read().map((row) => (row.text ??= row.line?.translateToString(true, 0, this.#cols).trimEnd() ?? ""));
  }

  #read(): Row[] {
    const { cols, rows, buffer } = this.xterm;
    const { active } = buffer;
    const known = cols === this.#cols ? this.#rows : [];
    this.#cols = cols;
    this.#rows = [];
    for (let y = 0; y < rows; y++) {
      const line = active.getLine(active.baseY + y);
      const bytes = line && packedBytesOf(line);
      const old = known[y];
      if (bytes && old?.bytes?.equals(bytes)) this.#rows.push(Object.assign(old, { line }));
      else this.#rows.push({ line, bytes: bytes && Buffer.from(bytes) });
    }
    return this.#rows;
  }
}

import { fieldsOf, parseJson } from "./fields";

/** A longer line is skipped. Copilot moves large tool output to files, so only a dump of the whole history is this long. */
export const MAX_LINE_BYTES = 16 * 1024 * 1024;

const NEWLINE = 0x0a;
const RECORD_START = '{"type":"';
// Each try parses the rest of the line, so the tries on a damaged line are limited.
const MAX_SALVAGE_TRIES = 32;

/** Cuts bytes into lines at `\n` alone, since U+2028 and the like stand unescaped inside records. */
export class LineCutter {
  #held: Buffer[] = [];
  #heldBytes = 0;

  get heldBytes(): number {
    return this.#heldBytes;
  }

  /** The lines that this chunk finishes. The chunk may be reused afterwards. */
  *cut(chunk: Buffer): Generator<string> {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      const fits = this.#heldBytes + end - start <= MAX_LINE_BYTES;
      const parts = [...this.#held, chunk.subarray(start, end)];
      this.#held = [];
      this.#heldBytes = 0;
      start = end + 1;
      if (fits) yield Buffer.concat(parts).toString();
    }
    this.#heldBytes += chunk.length - start;
    if (this.#heldBytes > MAX_LINE_BYTES) this.#held = [];
    else if (start < chunk.length) this.#held.push(Buffer.from(chunk.subarray(start)));
  }
}

/**
 * The records on a line. After a crash Copilot appends to whatever was there: half a record, a whole one without its
 * newline, or the NULs that a file system leaves.
 */
export function recordsIn(line: string): unknown[] {
  const whole = parseJson(line);
  if (whole !== undefined) return [whole];

  const records: unknown[] = [];
  let rest = line.replaceAll("\0", "");
  let start = rest.length;
  for (let tries = 0; tries < MAX_SALVAGE_TRIES && start > 0; tries++) {
    start = Math.max(0, rest.lastIndexOf(RECORD_START, start - 1));
    const record = parseJson(rest.slice(start));
    if (fieldsOf(record).id === undefined) continue;
    records.unshift(record);
    rest = rest.slice(0, start);
  }
  return records;
}

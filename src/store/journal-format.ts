import { fstatSync, fsyncSync, readSync, writeSync } from "node:fs";
import { GoalError } from "../goal/errors";
import { type GoalEvent, goalEventSchema } from "../goal/events";
import { readAt } from "./bytes";
import { upgradeEvent } from "./format-1";

export const JOURNAL_FILE = "journal.jsonl";
/** The holder's own copy. While it exists, it is the one to believe. */
export const HELD_FILE = "journal.held";

export const JOURNAL_FORMAT = 2;
export const HEADER = `{"goalShellJournal":${JOURNAL_FORMAT}}\n`;

const CHUNK_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

/** One write is one line, a JSON array of events, so that it is read whole or not at all. */
export function encodeLine(events: GoalEvent[]): string {
  const line = JSON.stringify(events);
  // What could not be read back, such as NaN, must never be acknowledged.
  if (decodeLine(line) === undefined) throw new TypeError(`Not valid goal events: ${line.slice(0, 500)}`);
  return `${line}\n`;
}

/** Undefined for a damaged line. */
export function decodeLine(line: string): GoalEvent[] | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return Array.isArray(value) ? value.map((event) => goalEventSchema.parse(upgradeEvent(event))) : undefined;
  } catch {
    return undefined;
  }
}

/** Whether a first line is the header. Throws for that of a newer format. */
export function isHeader(line: string, path: string): boolean {
  const version = Number(/^\{\s*"goalShellJournal"\s*:\s*(\d+)/.exec(line)?.[1]);
  if (version > JOURNAL_FORMAT) {
    throw new GoalError(
      `${path} is in storage format ${version}, and this goal-shell reads format ${JOURNAL_FORMAT}. Update goal-shell; the file is untouched.`,
    );
  }
  return version >= 1 && line.endsWith("}");
}

/**
 * Marks a format 1 journal as format 2, so that an older release refuses it instead of skipping its new events.
 * Only one byte changes, which a crash cannot leave half done. The old lines are upgraded each time they are read.
 */
export function upgradeHeader(fd: number): void {
  const before = /^\s*\{\s*"goalShellJournal"\s*:\s*(?=1\s*\})/.exec(readAt(fd, 0, 64).toString())?.[0];
  if (before === undefined) return;
  writeSync(fd, String(JOURNAL_FORMAT), Buffer.byteLength(before));
  fsyncSync(fd);
}

export interface Line {
  text: string;
  /** The offset just after it. */
  end: number;
  terminated: boolean;
}

/** The lines from offset `start` on. Each comes from a single read, so a concurrent repair cannot splice one. */
export function* readLines(fd: number, start: number): Generator<Line> {
  const size = fstatSync(fd).size;
  let chunkBytes = CHUNK_BYTES;
  for (let offset = start; offset < size; ) {
    const buffer = Buffer.allocUnsafe(Math.min(chunkBytes, size - offset));
    const chunk = buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, offset));
    let from = 0;
    for (let to = chunk.indexOf(NEWLINE); to !== -1; to = chunk.indexOf(NEWLINE, from)) {
      yield { text: chunk.toString("utf8", from, to), end: offset + to + 1, terminated: true };
      from = to + 1;
    }
    if (from === 0 && chunk.length < chunkBytes) {
      yield { text: chunk.toString("utf8"), end: offset + chunk.length, terminated: false };
      return;
    }
    if (from === 0) chunkBytes *= 2;
    offset += from;
  }
}

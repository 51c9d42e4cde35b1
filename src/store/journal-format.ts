import { fstatSync, fsyncSync, readSync, writeSync } from "node:fs";
import type * as z from "zod/mini";
import { GoalError } from "../goal/errors";
import { readAt } from "./bytes";

export const JOURNAL_FILE = "journal.jsonl";
/** The holder's own copy. While it exists, it is the one to believe. */
export const HELD_FILE = "journal.held";

/** All in which a goal's journal differs from a backlog's. */
export interface JournalKind<Event extends { type: string }> {
  noun: "goal" | "backlog";
  /** The header is `{"<headerKey>":<format>}`. */
  headerKey: string;
  format: number;
  schema: z.ZodMiniType<Event>;
  /** The types that the first event may have. */
  opensWith: readonly Event["type"][];
  createMigration(): Migration;
}

/** Takes a journal's lines in order, and gives each as today's format has it. One that is so already is unchanged. */
export type Migration = (line: unknown) => unknown;

const CHUNK_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

export function headerOf({ headerKey, format }: JournalKind<{ type: string }>): string {
  return `{"${headerKey}":${format}}\n`;
}

/** One write is one line, a JSON array of events, so that it is read whole or not at all. */
export function encodeLine<Event extends { type: string }>(kind: JournalKind<Event>, events: Event[]): string {
  const line = JSON.stringify(events);
  // What could not be read back, such as NaN, must never be acknowledged.
  if (decodeLine(kind, line) === undefined) throw new TypeError(`Not valid ${kind.noun} events: ${line.slice(0, 500)}`);
  return `${line}\n`;
}

/** Undefined for a damaged line. */
export function decodeLine<Event extends { type: string }>(
  { schema }: JournalKind<Event>,
  line: string,
  migrate: Migration = (value) => value,
): Event[] | undefined {
  try {
    const value = migrate(JSON.parse(line));
    return Array.isArray(value) ? value.map((event) => schema.parse(event)) : undefined;
  } catch {
    return undefined;
  }
}

/** The format that a header gives, or undefined for any other line. Throws for a newer one. */
export function formatIn(kind: JournalKind<{ type: string }>, line: string, path: string): number | undefined {
  const [, key, digits] = /^\{\s*"(\w+)"\s*:\s*(\d+)/.exec(line) ?? [];
  if (key !== kind.headerKey) return undefined;
  if (Number(digits) > kind.format) {
    throw new GoalError(
      `${path} is in storage format ${digits}, and this goal-shell reads format ${kind.format}. Update goal-shell; the file is untouched.`,
    );
  }
  return line.endsWith("}") ? Number(digits) : undefined;
}

/**
 * Raises the format in a header on the first line, so that an older release refuses the journal instead of skipping
 * its new events. Only one byte changes, which a crash cannot leave half done. Returns whether there was such a header.
 */
export function raiseHeader({ headerKey, format }: JournalKind<{ type: string }>, fd: number): boolean {
  const start = new RegExp(String.raw`^\s*\{\s*"${headerKey}"\s*:\s*(?=\d\s*\})`);
  const before = start.exec(readAt(fd, 0, 64).toString())?.[0];
  if (before === undefined) return false;
  writeSync(fd, String(format), Buffer.byteLength(before));
  fsyncSync(fd);
  return true;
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

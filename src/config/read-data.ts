import { readFileSync, statSync } from "node:fs";
import { type ParseError, parse, printParseErrorCode, visit } from "jsonc-parser";
import { messageOf, UsageError } from "../goal/errors";
import { oneLine } from "../goal/text";

export const MAX_FILE_BYTES = 1024 * 1024;

/** Reads a file as editors save it (UTF-8, or UTF-16 with a byte-order mark), and turns its line ends into `\n`. */
export function readTextFile(path: string, maxBytes: number = MAX_FILE_BYTES): string {
  return decodeText(readBytes(path, maxBytes), path);
}

export function decodeText(bytes: Buffer, path: string): string {
  const mark = bytes.toString("hex", 0, 2);
  const encoding = mark === "fffe" ? "utf-16le" : mark === "feff" ? "utf-16be" : "utf-8";
  const text = decode(bytes, encoding);
  if (text === undefined || text.includes("\0")) throw new UsageError(`${path} is not UTF-8 text. Save it as UTF-8.`);
  return text.replace(/\r\n?/g, "\n");
}

/** Reads JSON that may have comments and trailing commas. A file that holds no value gives undefined. */
export function readDataFile(path: string, ourKey?: string): unknown {
  return parseData(readTextFile(path), path, ourKey);
}

/** With `ourKey`, only that part of the file is goal-shell's, and keys may be repeated elsewhere. */
export function parseData(text: string, path: string, ourKey?: string): unknown {
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    throw new UsageError(`${path} is nested too deeply to read.`);
  }
  const [first] = errors;
  if (first !== undefined) throw new UsageError(`${path} is not valid JSON: ${describeParseError(first, text)}.`);
  refuseRepeatedKeys(text, path, ourKey);
  return value;
}

export function describeParseError({ error, offset }: ParseError, text: string): string {
  const lines = text.slice(0, offset).split("\n");
  const cause = printParseErrorCode(error)
    .replace(/\B[A-Z]/g, " $&")
    .toLowerCase();
  return `${cause} at line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}

/** JSON silently keeps the last of two equal keys, so a second `check` would switch the first one off. */
function refuseRepeatedKeys(text: string, path: string, ourKey: string | undefined): void {
  const objects: Set<string>[] = [];
  let isOurs = ourKey === undefined;
  visit(text, {
    onObjectBegin: () => void objects.push(new Set()),
    onObjectEnd: () => void objects.pop(),
    onObjectProperty(key, _offset, _length, line) {
      if (ourKey !== undefined && objects.length === 1) isOurs = key === ourKey;
      if (isOurs && objects.at(-1)?.has(key)) {
        throw new UsageError(`${path} has "${oneLine(key, 60)}" a second time at line ${line + 1}. Give it once.`);
      }
      objects.at(-1)?.add(key);
    },
  });
}

function readBytes(path: string, maxBytes: number): Buffer {
  let problem: string;
  try {
    const stat = statSync(path);
    // A pipe is allowed for `--goal-file <(…)`, but a device such as /dev/zero would never end.
    const readable = stat.isFile() || stat.isFIFO();
    const bytes = readable && stat.size <= maxBytes ? readFileSync(path) : undefined;
    if (bytes && bytes.length <= maxBytes) return bytes;
    problem = readable ? `it is larger than the limit of ${Math.round(maxBytes / 1024)} KiB` : "it is not a file";
  } catch (error) {
    problem = (error as NodeJS.ErrnoException).code === "ENOENT" ? "there is no such file" : messageOf(error);
  }
  throw new UsageError(`Cannot read ${path}: ${problem}.`);
}

function decode(bytes: Buffer, encoding: string): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

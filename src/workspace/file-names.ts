// A file's name need not be UTF-8. Each byte of such a name is held as a private-use character, so that it stays a string.
import { isUtf8 } from "node:buffer";
import { join } from "node:path";

const FIRST_ESCAPE = 0x10fe00;
const ESCAPE = /([\u{10fe80}-\u{10feff}])/u;

/** Decodes one path, or several that are separated by NUL. `encodeNames` gives the same bytes back. */
export function decodeNames(bytes: Buffer): string {
  const text = bytes.toString();
  if (isUtf8(bytes) && !ESCAPE.test(text)) return text;
  const raw = bytes.toString("latin1");
  return /[/\0]/.test(raw)
    ? raw.replace(/[^/\0]+/g, (name) => decodeNames(Buffer.from(name, "latin1")))
    : raw.replace(/[\x80-\xff]/g, (byte) => String.fromCodePoint(FIRST_ESCAPE + byte.charCodeAt(0)));
}

export function encodeNames(text: string): Buffer {
  const parts = text.split(ESCAPE);
  return Buffer.concat(
    parts.map((part, at) => (at % 2 === 0 ? Buffer.from(part) : Buffer.of((part.codePointAt(0) ?? 0) - FIRST_ESCAPE))),
  );
}

export function diskPath(...parts: string[]): Buffer {
  return encodeNames(join(...parts));
}

/** Lists the folders above a relative path, outermost first. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

import { isUtf8 } from "node:buffer";
import fs from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { ECOSYSTEMS } from "../../ecosystems/registry";
import { codeOf } from "../../store/files";
import type { Cloner } from "./clone";
import type { Copy } from "./copy";
import { namesAt, onDisk } from "./disk";
import type { Link, RealFile } from "./listing";
import { type Move, repoint } from "./move";

const LONGEST_TEXT = { "by-anyone": 256 * 1024, "by-installer": 64 * 1024 ** 2, kept: -1 };
const SETS_VARIABLES = /(^|\.)env(rc)?(\.|$)|^activate$/;
const BARE_VALUE = /^(\s*(?:export )?\w+=)([^\s"'#][^"'#\r\n]*?)(?=\s+#|\s*$)/gm;

/** Copies a file with its modification time. Resolves with whether its text now names the copy. */
export async function writeRealFile(file: RealFile, target: string, copy: Copy, cloner: Cloner): Promise<boolean> {
  const text = file.size <= LONGEST_TEXT[file.paths] ? repointedText(file, target, copy) : undefined;
  if (text === undefined) await cloner.cloneOrCopy(file, target);
  else fs.writeFileSync(onDisk(target), text, { mode: file.mode, flag: "wx" });
  fs.utimesSync(onDisk(target), file.mtimeMs / 1000, file.mtimeMs / 1000);
  return text !== undefined;
}

/** Windows lets anyone make a junction to a folder, but a link to a file needs Developer Mode. That is then a copy. */
export function writeLink({ to, text }: Link, target: string, copy: Copy): void {
  const destination = to === undefined ? text : join(copy.folder, to);
  const isFile = fs.existsSync(onDisk(destination)) && fs.statSync(onDisk(destination)).isFile();
  try {
    fs.symlinkSync(onDisk(text), onDisk(target), isFile ? "file" : "junction");
  } catch (error) {
    if (codeOf(error) !== "EPERM") throw error;
    if (fs.existsSync(destination)) fs.cpSync(destination, target, { recursive: true, dereference: true });
  }
}

function repointedText({ from, paths, fromCopy }: RealFile, target: string, copy: Copy): string | Buffer | undefined {
  const content = fs.readFileSync(onDisk(from));
  const earlier = fromCopy === undefined ? [] : [{ from: fromCopy, to: copy.folder }];
  const ecosystems = paths === "by-installer" ? ECOSYSTEMS : [];
  if (content.includes(0) || !isUtf8(content)) {
    const moved = (text: string): string => repoint(text, [...copy.moves, ...earlier]);
    return ecosystems.map(({ mendProgram }) => mendProgram?.(content, moved)).find(Boolean);
  }
  const original = content.toString();
  const moves = paths === "by-installer" ? copy.moves : copy.moves.flatMap((move) => unmistakable(move, original));
  let text = repoint(original, [...moves, ...earlier]);
  if (text !== original && SETS_VARIABLES.test(basename(target))) {
    const needsQuotes = (value: string): boolean => value.includes(copy.folder) && /[\s()&]/.test(copy.folder);
    text = text.replace(BARE_VALUE, (line, name, value) => (needsQuotes(value) ? `${name}"${value}"` : line));
  }
  const file = { name: basename(target), from: dirname(from), to: dirname(target), copy: copy.folder };
  for (const { mendInCopy } of ecosystems) text = mendInCopy?.(text, file) ?? text;
  return text === original ? undefined : text;
}

/** In a container the project may be `/app`, which is also a route. Only a path to something in it is surely one. */
function unmistakable(move: Move, text: string): Move[] {
  if (move.from.split(sep).length > 2 || !text.includes(move.from)) return [move];
  return (namesAt(move.from) ?? []).map((name) => ({ from: join(move.from, name), to: join(move.to, name) }));
}

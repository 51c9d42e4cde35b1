// The usual disks of macOS and Windows find a file under any case of its name.
import { lstatSync, readdirSync } from "node:fs";
import { posix } from "node:path";
import { decodeNames, diskPath, foldersAbove } from "./file-names";

export function ignoresCase(root: string, path: string): boolean {
  const swapped = path.replace(/[a-z]/gi, (letter) => (letter < "a" ? letter.toLowerCase() : letter.toUpperCase()));
  try {
    return swapped !== path && lstatSync(diskPath(root, swapped), { throwIfNoEntry: false }) !== undefined;
  } catch {
    return false;
  }
}

/** The returned test accepts a path that the disk spells in another case, in any of its parts. */
export function miscasedTest(root: string): (path: string) => boolean {
  const listings = new Map<string, Set<string>>();
  const namesIn = (folder: string): Set<string> => {
    // macOS may list an accented letter in another Unicode form than it was given in.
    const names =
      listings.get(folder) ??
      new Set(readdirSync(diskPath(root, folder), "buffer").map((name) => decodeNames(name).normalize()));
    listings.set(folder, names);
    return names;
  };
  return (path) =>
    [...foldersAbove(path), path].some((part) => !namesIn(posix.dirname(part)).has(posix.basename(part).normalize()));
}

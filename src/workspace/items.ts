import { lstatSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { isMissing } from "../store/files";
import { diskPath, foldersAbove } from "./file-names";
import { ignoresCase, miscasedTest } from "./letter-case";

export interface Item {
  kind: "file" | "link" | "folder" | "other";
  /** This holds a file's bytes, or a link's target. */
  content: Buffer;
  /** These are the permission bits. A new item has none, and gets the default ones. */
  mode?: number;
  executable?: boolean;
  /** This is set only for a file that has several hard links. */
  inode?: number;
}

/** A side of an edit is undefined where the path holds nothing. */
export interface Edit {
  path: string;
  before: Item | undefined;
  after: Item | undefined;
}

export const FOLDER: Item = { kind: "folder", content: Buffer.alloc(0) };

/** Never looks through a link, since that may lead out of the root, and never takes `A` for `a`. */
export function readItem(root: string, path: string): Item | undefined {
  const file = diskPath(root, path);
  const stats = isReachable(root, path) ? statsOf(root, path) : undefined;
  if (stats === undefined || (ignoresCase(root, path) && miscasedTest(root)(path))) return undefined;
  const mode = stats.mode & 0o7777;
  if (stats.isSymbolicLink()) return { kind: "link", content: readlinkSync(file, "buffer") };
  if (!stats.isFile()) return { ...FOLDER, kind: stats.isDirectory() ? "folder" : "other", mode };
  return { kind: "file", content: readFileSync(file), mode, inode: stats.nlink > 1 ? stats.ino : undefined };
}

/** A path is reachable if every folder above it exists and none of them is a link. */
export function isReachable(root: string, path: string): boolean {
  return foldersAbove(path).every((folder) => statsOf(root, folder)?.isDirectory());
}

export function statsOf(root: string, path: string): Stats | undefined {
  try {
    return lstatSync(diskPath(root, path), { throwIfNoEntry: false });
  } catch (error) {
    // Node throws where a folder on the way has become a file.
    if (isMissing(error)) return undefined;
    throw error;
  }
}

export function hasSameContent(a: Item | undefined, b: Item | undefined): boolean {
  return a === undefined || b === undefined ? a === b : a.kind === b.kind && a.content.equals(b.content);
}

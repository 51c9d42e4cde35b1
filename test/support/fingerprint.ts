import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { join, relative } from "node:path";
import { expect } from "vitest";

/** A larger file is known by the time of its last change. */
const LARGEST_READ = 64 * 1024 ** 2;

/** What a backlog may add to the person's repo: its objects and its own branches. */
export const BACKLOG_BRANCHES = /\.git\/(objects|(logs\/)?refs\/heads\/goals)(\/|$)/;

/**
 * Records every file, link and folder below `folder`, ignored ones and `.git` included, apart from the paths that
 * match `except`. The function that it returns fails if any was added, changed or removed since.
 */
export function fingerprint(folder: string, ...except: RegExp[]) {
  const before = read(folder, except);
  return function expectUntouched() {
    const after = read(folder, except);
    const changed = [...new Set([...before.keys(), ...after.keys()])].flatMap((path) => {
      if (before.get(path) === after.get(path)) return [];
      return `${path} was ${!before.has(path) ? "added" : after.has(path) ? "changed" : "removed"}`;
    });
    expect(changed.slice(0, 20), `${changed.length} changes outside the copy`).toEqual([]);
  };
}

function read(top: string, except: RegExp[]) {
  const found = new Map<string, string>();
  const waiting = [top];
  for (const path of waiting) {
    const name = relative(top, path).replaceAll("\\", "/");
    if (except.some((pattern) => pattern.test(name))) continue;
    const stats = lstatSync(path);
    found.set(name, `${stats.mode} ${contentOf(path, stats)}`);
    if (stats.isDirectory()) for (const inner of readdirSync(path)) waiting.push(join(path, inner));
  }
  return found;
}

function contentOf(path: string, stats: Stats) {
  if (stats.isSymbolicLink()) return readlinkSync(path);
  if (!stats.isFile() || stats.size === 0) return "";
  return stats.size > LARGEST_READ ? stats.ctimeMs : createHash("sha1").update(readFileSync(path)).digest("hex");
}

import { realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

/**
 * Returns the path with symlinks resolved, as far as it exists. Only the native call also settles letter case and short
 * names.
 */
export function realPath(path: string): string {
  const absolute = resolve(path);
  try {
    return realpathSync.native(absolute);
  } catch {
    return dirname(absolute) === absolute ? absolute : join(realPath(dirname(absolute)), basename(absolute));
  }
}

/**
 * Returns a function that says how many folders a root lies above `cwd`: 0 for the same one, undefined if it is
 * elsewhere.
 */
export function distanceFrom(cwd: string): (root: string) => number | undefined {
  const ancestors = new Map<string, number>();
  for (let dir = realPath(cwd); !ancestors.has(dir); dir = dirname(dir)) ancestors.set(dir, ancestors.size);
  const resolved = new Map<string, string>();
  return (root) => {
    if (!resolved.has(root)) resolved.set(root, realPath(root));
    return ancestors.get(resolved.get(root) ?? root);
  };
}

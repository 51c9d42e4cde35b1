// A copy's folder stands for the folder above the project, so a relative path to a neighbour means the same in both.
// A key is a path from the copy's folder, with forward slashes.
import { basename, dirname, join, relative, sep } from "node:path";
import { isInside } from "../../process/is-inside";

/** This holds all in a copy's folder that is not the project or its neighbour. */
export const OWN_FOLDER = ".goal-shell";

export interface Place {
  /** The top of its repo, or the root if there is none. */
  top: string;
  /** The root's path from `top`, with a closing slash. It is empty if the root is the top. */
  prefix: string;
}

/** The copy has the project's name, since some tools take a package's name from its folder. */
export function nameOf(top: string): string {
  return basename(top) || "project";
}

/** Where a real file or folder is kept in a copy of `top`. */
export function keyOf(top: string, path: string): string {
  if (isInside(top, path)) return slashed(join(nameOf(top), relative(top, path)));
  if (isInside(dirname(top), path)) return slashed(relative(dirname(top), path));
  return slashed(join(OWN_FOLDER, "outside", path.replace(/^(\w):/, "$1")));
}

export function parentOf(key: string): string {
  return key.slice(0, Math.max(0, key.lastIndexOf("/")));
}

export function slashed(path: string): string {
  return path.replaceAll(sep, "/");
}

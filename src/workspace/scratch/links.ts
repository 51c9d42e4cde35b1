import { lstat, readlink, symlink } from "node:fs/promises";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { decodeNames, encodeNames } from "../file-names";

/** `from` is the real root, and `to` is its copy. */
export interface Move {
  from: string;
  to: string;
}

/** Rewrites each path into the real root so that it points into the copy. */
export function repoint(text: string, { from, to }: Move): string {
  const root = from.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  return text.replace(new RegExp(`(?<![\\w./-])${root}(?![\\w.-])`, "g"), () => to);
}

/** Copies a link that points into the real root, so that it points into the copy. Returns false for any other. */
export async function relink(move: Move, source: string, target: string): Promise<boolean> {
  const text = decodeNames(await readlink(encodeNames(source), "buffer"));
  const real = resolve(dirname(source), text);
  if (!isInside(move.from, real)) return false;
  const copy = join(move.to, relative(move.from, real));
  await link(isAbsolute(text) ? copy : relative(dirname(target), copy) || ".", target);
  return true;
}

export async function link(destination: string, path: string): Promise<void> {
  // Windows lets anyone make a junction, but only to a folder.
  const stats =
    process.platform === "win32" ? await lstat(resolve(dirname(path), destination)).catch(() => null) : null;
  await symlink(encodeNames(destination), encodeNames(path), stats?.isFile() ? "file" : "junction");
}

export function isInside(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder + sep);
}

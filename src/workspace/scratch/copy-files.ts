import { constants, copyFileSync, existsSync, lstatSync, type Stats, utimesSync } from "node:fs";
import { copyFile, cp, lstat, mkdir, readdir, readFile, realpath, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { encodeNames } from "../file-names";
import { isInside, type Move, relink, repoint } from "./links";
import { copyEnvironment } from "./python-environment";

export { type Move, repoint } from "./links";

const CACHE = /^(__pycache__|\.(pytest|mypy|ruff)_cache|\.cache|\.vite(st|-temp)?|\.tox|\.nox|\.gradle|\.turbo|\.git)$/;
const SMALL_FILE_BYTES = 64 * 1024;
/** Without EXCL each new file is first truncated, and ext4 then writes it to disk at once. */
const COPY_FLAGS = constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL;
const COPY_BUDGET = { files: 20_000, bytes: 512 * 1024 * 1024 };

/** Copies one link, or one file with its modification time. A file that has just been deleted is skipped. */
export async function copyEntry(move: Move, path: string): Promise<void> {
  const [source, target] = [join(move.from, path), join(move.to, path)];
  const [from, to] = [encodeNames(source), encodeNames(target)];
  const stats = statsIfThere(from);
  if (stats?.isSymbolicLink()) return copyLink(move, source, target);
  if (!stats?.isFile()) return;
  // For a small file, handing each call to another thread costs more than the call does.
  const copy = stats.size <= SMALL_FILE_BYTES ? copyFileSync : copyFile;
  await copy(from, to, COPY_FLAGS);
  utimesSync(to, stats.atimeMs / 1000, stats.mtimeMs / 1000);
}

function statsIfThere(path: Buffer): Stats | undefined {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
}

/** Adds something that snapshots leave out. Caches, and whatever is too large, are skipped. */
export async function copyIgnored(move: Move, path: string, privateFolder: string): Promise<void> {
  const [source, target, name] = [join(move.from, path), join(move.to, path), basename(path)];
  const stats = await lstat(source).catch(() => null);
  if (stats === null || CACHE.test(name) || isInside(source, privateFolder) || isInside(source, move.to)) return;
  await mkdir(dirname(target), { recursive: true });
  if (stats.isDirectory() && name === "node_modules") return copyPackages(move, source, target);
  if (stats.isDirectory() && existsSync(join(source, "pyvenv.cfg")))
    return copyEnvironment(move, { from: source, to: target });
  if (!(await fits(source, { ...COPY_BUDGET }))) return;
  if (stats.isFile() && /(^|\.)env(\.|$)/.test(name))
    return writeFile(target, repoint(await readFile(source, "utf8"), move), { mode: stats.mode });
  if (!stats.isDirectory()) return copyEntry(move, path).catch(() => undefined);
  await mkdir(target, { recursive: true });
  for (const child of await readdir(source).catch(() => [])) await copyIgnored(move, join(path, child), privateFolder);
}

/** Adds the packages that `target` lacks. The project's own workspace packages link into the copy. */
export async function copyPackages(move: Move, source: string, target: string): Promise<void> {
  await mkdir(target, { recursive: true });
  for (const entry of await readdir(source, { withFileTypes: true })) {
    const [from, to] = [join(source, entry.name), join(target, entry.name)];
    const there = statsIfThere(encodeNames(to));
    if (there?.isDirectory() === false || (basename(source) === "node_modules" && CACHE.test(entry.name))) continue;
    if (entry.isDirectory()) await copyPackages(move, from, to);
    else if (there !== undefined) continue;
    else if (entry.isSymbolicLink()) await copyLink(move, from, to);
    else if (entry.isFile()) copyFileSync(from, to, COPY_FLAGS);
  }
}

/** A link that leads out of the project is replaced by a copy of what it leads to, unless that is too large. */
async function copyLink(move: Move, source: string, target: string): Promise<void> {
  if (await relink(move, source, target)) return;
  const real = await realpath(source).catch(() => null);
  if (real === null || isInside(real, move.to) || !(await fits(real, { ...COPY_BUDGET }))) return;
  await cp(real, target, { recursive: true, dereference: true }).catch(() => undefined);
}

async function fits(path: string, budget: { files: number; bytes: number }): Promise<boolean> {
  const stats = await lstat(path).catch(() => null);
  budget.files -= 1;
  budget.bytes -= stats?.size ?? 0;
  if (budget.files < 0 || budget.bytes < 0) return false;
  for (const name of stats?.isDirectory() ? await readdir(path).catch(() => []) : []) {
    if (name !== "node_modules" && !(await fits(join(path, name), budget))) return false;
  }
  return true;
}

import { constants, copyFileSync, existsSync, lstatSync, type Stats, utimesSync } from "node:fs";
import { copyFile, lstat, mkdir, readdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { encodeNames } from "../file-names";
import { isInside, link, type Move, relink } from "./links";
import { linkEnvironment } from "./python-environment";

export { type Move, repoint } from "./links";

const CACHE = /^(__pycache__|\.(pytest|mypy|ruff)_cache|\.cache|\.vite(st|-temp)?|\.tox|\.nox|\.gradle|\.turbo|\.git)$/;
/** A build would write through a link into the real tree, so these are rebuilt when too large to copy. */
const BUILD_OUTPUT = /^(target|build|dist|out|coverage|\.next|\.nuxt)$/;
const SMALL_FILE_BYTES = 64 * 1024;
/** Without EXCL each new file is first truncated, and ext4 then writes it to disk at once. */
const COPY_FLAGS = constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL;
const COPY_BUDGET = { files: 20_000, bytes: 512 * 1024 * 1024 };

/** Copies one link, or one file with its modification time. A file that has just been deleted is skipped. */
export async function copyEntry(move: Move, path: string): Promise<void> {
  const [source, target] = [join(move.from, path), join(move.to, path)];
  const [from, to] = [encodeNames(source), encodeNames(target)];
  const stats = statsIfThere(from);
  if (stats?.isSymbolicLink()) return relink(move, source, target);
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

/** Adds something that snapshots leave out. Dependencies are linked, caches are skipped, and the rest is copied. */
export async function copyIgnored(move: Move, path: string, privateFolder: string): Promise<void> {
  const [source, target, name] = [join(move.from, path), join(move.to, path), basename(path)];
  const stats = await lstat(source).catch(() => null);
  if (stats === null || CACHE.test(name) || isInside(source, privateFolder) || isInside(source, move.to)) return;
  await mkdir(dirname(target), { recursive: true });
  if (stats.isDirectory() && name === "node_modules") return linkPackages(move, source, target);
  if (stats.isDirectory() && existsSync(join(source, "pyvenv.cfg")))
    return linkEnvironment(move, { from: source, to: target });
  if (!(await fits(source, { ...COPY_BUDGET }))) return BUILD_OUTPUT.test(name) ? undefined : link(source, target);
  if (!stats.isDirectory()) return copyEntry(move, path).catch(() => link(source, target));
  await mkdir(target, { recursive: true });
  for (const child of await readdir(source).catch(() => [])) await copyIgnored(move, join(path, child), privateFolder);
}

/** Fills a `node_modules` with links to the real packages. The project's own workspace packages link into the copy. */
export async function linkPackages(move: Move, source: string, target: string): Promise<void> {
  await mkdir(target, { recursive: true });
  // Nothing is added to a folder that is itself a link to the real one.
  if ((await lstat(target)).isSymbolicLink()) return;
  for (const entry of await readdir(source, { withFileTypes: true })) {
    const [from, to] = [join(source, entry.name), join(target, entry.name)];
    if (CACHE.test(entry.name)) continue;
    if (entry.isDirectory() && /^(@|\.bin$)/.test(entry.name)) await linkPackages(move, from, to);
    else if (await lstat(to).catch(() => null)) continue;
    else if (entry.isSymbolicLink()) await relink(move, from, to);
    else if (entry.isFile()) await copyFile(from, to);
    else await link(from, to);
  }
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

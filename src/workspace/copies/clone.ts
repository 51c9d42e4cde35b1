import fs from "node:fs";
import { copyFile } from "node:fs/promises";
import { join } from "node:path";
import { GoalError } from "../../goal/errors";
import { onDisk } from "./disk";
import type { Listed, RealFile } from "./listing";

const { COPYFILE_EXCL, COPYFILE_FICLONE, COPYFILE_FICLONE_FORCE } = fs.constants;
const SMALL_FILE_BYTES = 256 * 1024;
const BLOCK_BYTES = 4096;
/** The disk is never filled to the brim, since the person's own programs need it too. */
const KEPT_FREE_BYTES = 64 * 1024 ** 2;

/** A clone shares the disk's blocks until either file is written. A hard link would share the writes too. */
export async function cloneOrCopy({ from, size }: RealFile, target: string): Promise<void> {
  // Without EXCL each new file is first truncated, and ext4 then writes it to disk at once.
  const copy = size <= SMALL_FILE_BYTES ? fs.copyFileSync : copyFile;
  await copy(onDisk(from), onDisk(target), COPYFILE_FICLONE | COPYFILE_EXCL);
}

/** Throws unless the disk that holds `folder` has room for the entries. */
export function requireRoom(folder: string, entries: readonly Listed[]): void {
  const { bavail, bsize, blocks } = fs.statfsSync(folder);
  const free = bavail * bsize;
  const sum = (list: readonly Listed[]): number => list.reduce((bytes, entry) => bytes + blocksOf(entry), 0);
  let needed = sum(entries) + KEPT_FREE_BYTES;
  // Some network disks report no size at all.
  if (needed <= free || blocks === 0) return;
  const files = entries.filter((entry) => entry.kind === "file");
  const largest = files.toSorted((one, other) => other.size - one.size)[0];
  if (largest !== undefined && canClone(largest, folder)) needed -= sum(files);
  if (needed <= free) return;
  throw new GoalError(
    `A copy of the project needs ${megabytes(needed)} in ${folder}, and only ${megabytes(free)} are free there. Free some space, or set GOAL_SHELL_HOME to a folder on a larger disk.`,
  );
}

function canClone({ from }: RealFile, folder: string): boolean {
  const trial = join(folder, ".clone-trial");
  try {
    fs.copyFileSync(onDisk(from), trial, COPYFILE_FICLONE_FORCE);
    return true;
  } catch {
    return false;
  } finally {
    fs.rmSync(trial, { force: true });
  }
}

function blocksOf(entry: Listed): number {
  const size = entry.kind === "file" ? entry.size : entry.kind === "stored" ? entry.working?.size : 0;
  return Math.ceil((size || 1) / BLOCK_BYTES) * BLOCK_BYTES;
}

function megabytes(bytes: number): string {
  return `${Math.round(bytes / 1024 ** 2).toLocaleString("en-US")} MB`;
}

import fs from "node:fs";
import { copyFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { GoalError } from "../../goal/errors";
import { onDisk } from "./disk";
import type { Listed, RealFile } from "./listing";

const SMALL_FILE_BYTES = 256 * 1024;
const BLOCK_BYTES = 4096;
/** The disk is never filled to the brim, since the person's own programs need it too. */
const KEPT_FREE_BYTES = 64 * 1024 ** 2;

type Clone = (from: string, to: string) => void;

let clone: Clone | undefined;

/** Writes files into one copy. A clone shares the disk's blocks until either is written; a hard link would share that too. */
export class Cloner {
  /** The disks from which no clone could be made. */
  readonly #refusing = new Set<number>();

  async cloneOrCopy(file: RealFile, target: string): Promise<void> {
    if (this.tryClone(file, target)) return;
    const copy = file.size <= SMALL_FILE_BYTES ? fs.copyFileSync : copyFile;
    // Without EXCL each new file is first truncated, and ext4 then writes it to disk at once.
    await copy(onDisk(file.from), onDisk(target), fs.constants.COPYFILE_FICLONE | fs.constants.COPYFILE_EXCL);
  }

  tryClone({ from, dev, mode }: RealFile, target: string): boolean {
    if (this.#refusing.has(dev)) return false;
    try {
      // Node itself cannot clone on macOS or Windows. The copy of goal-shell that hooks run lacks this package.
      clone ??= createRequire(import.meta.url)("@reflink/reflink").reflinkFileSync as Clone;
      clone(from, target);
      fs.chmodSync(target, mode);
      return true;
    } catch {
      if (fs.existsSync(from)) this.#refusing.add(dev);
      return false;
    }
  }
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

function canClone(file: RealFile, folder: string): boolean {
  const trial = join(folder, ".clone-trial");
  const isCloned = new Cloner().tryClone(file, trial);
  fs.rmSync(trial, { force: true });
  return isCloned;
}

function blocksOf(entry: Listed): number {
  const size = entry.kind === "file" ? entry.size : entry.kind === "stored" ? entry.working?.size : 0;
  return Math.ceil((size || 1) / BLOCK_BYTES) * BLOCK_BYTES;
}

function megabytes(bytes: number): string {
  return `${Math.round(bytes / 1024 ** 2).toLocaleString("en-US")} MB`;
}

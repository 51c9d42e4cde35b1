// A copy has tens of thousands of files. For so many small calls, handing each to another thread costs more than the
// call does, so they are made directly, with pauses.
import { chmodSync, lstatSync, readdirSync, type Stats } from "node:fs";
import { rm } from "node:fs/promises";
import { setImmediate } from "node:timers/promises";
import { decodeNames, encodeNames } from "../file-names";

/** Keys and hooks wait for no longer than this. */
const LONGEST_STRETCH_MS = 5;

/** Lets the rest of the program run between stretches of direct calls. */
export class Pace {
  #since = performance.now();

  constructor(readonly signal?: AbortSignal) {}

  get isDue(): boolean {
    return performance.now() - this.#since > LONGEST_STRETCH_MS;
  }

  async pause(): Promise<void> {
    await setImmediate();
    this.signal?.throwIfAborted();
    this.#since = performance.now();
  }
}

export function onDisk(path: string): string | Buffer {
  return path.includes("\udbff") ? encodeNames(path) : path;
}

/** Never follows the link at the path's end. */
export function statsAt(path: string): Stats | undefined {
  try {
    return lstatSync(onDisk(path), { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** This changes whenever the file does, also if its modification time is then put back. */
export type Stamp = Pick<Stats, "ino" | "size" | "mtimeMs" | "ctimeMs">;

export function stampOf({ ino, size, mtimeMs, ctimeMs }: Stamp): Stamp {
  return { ino, size, mtimeMs, ctimeMs };
}

export function isSameStamp(a: Stamp | undefined, b: Stamp | undefined): boolean {
  if (a === undefined || b === undefined) return false;
  return a.ctimeMs === b.ctimeMs && a.mtimeMs === b.mtimeMs && a.size === b.size && a.ino === b.ino;
}

/** Returns undefined for a folder that cannot be read. */
export function namesAt(folder: string): string[] | undefined {
  try {
    const names = readdirSync(onDisk(folder));
    const isPlain = !names.some((name) => /[\ufffd\u{10fe80}-\u{10feff}]/u.test(name));
    return isPlain ? names : readdirSync(onDisk(folder), "buffer").map(decodeNames);
  } catch {
    return undefined;
  }
}

/** Removes a file or folder, also one in which a test or Go's module cache has taken the right to write away. */
export async function removeAll(path: string): Promise<void> {
  const remove = (): Promise<void> => rm(onDisk(path), { recursive: true, force: true, maxRetries: 3 });
  await remove().catch(() => {
    allowWriting(path);
    return remove();
  });
}

function allowWriting(folder: string): void {
  if (!statsAt(folder)?.isDirectory()) return;
  chmodSync(onDisk(folder), 0o700);
  for (const name of namesAt(folder) ?? []) allowWriting(`${folder}/${name}`);
}

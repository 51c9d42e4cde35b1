// Copies that are not in use wait here for the next experiment or item. Each is locked by the process that made it,
// and goes when that has no more use for it. What a killed process left is removed by the next one.

import { existsSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import envPaths from "env-paths";
import { isInside } from "../../process/is-inside";
import { customHome } from "../../store/custom-home";
import { makePrivateDir, namesIn } from "../../store/files";
import { type Lock, tryLock } from "../../store/lock";
import { realPath } from "../../store/paths";
import { removeAll } from "./disk";
import { Filling } from "./filling";
import type { Scan } from "./scan";

/** What is known of a copy's files, wherever it lies. */
export interface Filled {
  /** The folder of spare copies that it belongs in. */
  home: string;
  /** Tells the project that it was filled from, also after that has been moved. */
  project: string;
  filling: Filling;
}

export interface Slot extends Filled {
  folder: string;
  lock: Lock;
}

const MOST_SPARE = 4;

const spare: Slot[] = [];
const locked = new Set<Slot>();
/** Lasting copies that this process filled, by their folder. */
const placed = new Map<string, Filled>();
/** The preparations under way, by the root of their project. They never reject. */
const preparing = new Map<string, Promise<void>>();
const scans = new Map<string, Scan>();
let keepers = 0;

/**
 * Copies hold ignored secrets, so they lie in a private folder of the person's. The cache folder is on the disk of
 * most projects, which lets files be cloned; backups leave it out; and on macOS its path has no space.
 */
export function spareCopiesFolder(env: NodeJS.ProcessEnv, top?: string): string {
  const custom = customHome(env);
  const isUsable = custom !== undefined && (top === undefined || !isInside(top, realPath(custom)));
  return realPath(join(isUsable ? custom : envPaths("goal-shell", { suffix: "" }).cache, "copies"));
}

/** Keeps copies for reuse while `work` goes on. Outside any such work, each copy goes after its use. */
export async function withSpareCopies<Result>(work: () => Promise<Result>): Promise<Result> {
  keepers += 1;
  try {
    return await work();
  } finally {
    keepers -= 1;
    if (keepers === 0) await Promise.all(preparing.values());
    for (const known of keepers === 0 ? [placed, scans] : []) known.clear();
    await trimSpare();
  }
}

/** Scans of packages are kept for as long as spare copies are. */
export function keptScans(): Map<string, Scan> | undefined {
  return keepers > 0 ? scans : undefined;
}

/** Runs `fill`, after any earlier preparation for that root. Where no spare copy would be kept, it does nothing. */
export function prepareSpare(root: string, fill: () => Promise<void>): Promise<void> {
  if (keepers === 0) return Promise.resolve();
  const filled = whenPrepared(root).then(fill);
  const forget = (): void => void (preparing.get(root) === settled && preparing.delete(root));
  const settled = filled.then(forget, forget);
  preparing.set(root, settled);
  return filled;
}

/** To wait for a copy that is half made is quicker than to make another. */
export async function whenPrepared(root: string): Promise<void> {
  await preparing.get(root);
}

export async function borrow(home: string, project: string): Promise<Slot> {
  const slot = takeSpare(home, project);
  if (slot !== undefined) return slot;
  await removeAbandonedCopies(home);
  return newSlot({ home, project, filling: new Filling() });
}

export function giveBack(slot: Slot): Promise<void> {
  spare.push(slot);
  return trimSpare();
}

/** Puts a spare copy at `folder` if there is one, in place of whatever is there. */
export async function takeTo(folder: string, home: string, project: string): Promise<Filling> {
  await removeCopy(folder);
  makePrivateDir(dirname(folder));
  const slot = takeSpare(home, project);
  const isMoved = slot !== undefined && tryRename(slot.folder, folder);
  if (slot !== undefined) await (isMoved ? discard(slot) : giveBack(slot));
  const filling = isMoved ? slot.filling : new Filling();
  if (keepers > 0) placed.set(folder, { home, project, filling });
  return filling;
}

/** Removes a lasting copy. While spare copies are kept, it becomes one. */
export async function removeCopy(folder: string): Promise<void> {
  const filled = placed.get(folder);
  placed.delete(folder);
  if (filled !== undefined) {
    const slot = newSlot(filled);
    await (tryRename(folder, slot.folder) ? giveBack(slot) : discard(slot));
  }
  await removeAll(folder);
}

/** Removes the spare copies of processes that were killed. */
export async function removeAbandonedCopies(home: string): Promise<void> {
  for (const name of new Set(namesIn(home).flatMap((each) => /^\d+/.exec(each) ?? []))) {
    const attempt = tryLock(join(home, `${name}.lock`));
    if ("lock" in attempt)
      await removeAll(join(home, name))
        .catch(() => {})
        .finally(attempt.lock.release);
  }
}

async function trimSpare(): Promise<void> {
  await Promise.all(spare.splice(0, spare.length - (keepers > 0 ? MOST_SPARE : 0)).map(discard));
}

function takeSpare(home: string, project: string): Slot | undefined {
  const at = spare.findLastIndex((slot) => slot.home === home && slot.project === project);
  return at < 0 ? undefined : spare.splice(at, 1)[0];
}

/** Takes the lowest free number, since some build caches know a file by its full path. */
function newSlot(filled: Filled): Slot {
  makePrivateDir(filled.home);
  for (let number = 1; ; number += 1) {
    const folder = join(filled.home, String(number));
    const attempt = existsSync(folder) ? {} : tryLock(`${folder}.lock`);
    if (!("lock" in attempt)) continue;
    const slot = { ...filled, folder, lock: attempt.lock as Lock };
    if (locked.size === 0) process.once("exit", removeAtExit);
    locked.add(slot);
    return slot;
  }
}

async function discard(slot: Slot): Promise<void> {
  await removeAll(slot.folder).catch(() => {});
  slot.lock.release();
  locked.delete(slot);
  if (locked.size === 0) process.off("exit", removeAtExit);
}

function removeAtExit(): void {
  for (const { folder, lock } of locked) {
    try {
      rmSync(folder, { recursive: true, force: true });
      lock.release();
    } catch {
      // The next process removes it.
    }
  }
}

/** This fails between two disks, and on Windows while a program has a file open. */
function tryRename(from: string, to: string): boolean {
  try {
    renameSync(from, to);
    return true;
  } catch {
    return false;
  }
}

// A lock is a folder that holds one file, named after its holder. It is taken by renaming a ready-made folder into
// place, and broken by deleting the dead holder's file by name, so two processes can never break each other's lock.
// Lock-file libraries go by age instead: they wait on a dead holder, and take the lock from a live one whose laptop
// slept.
import { existsSync, mkdirSync, readFileSync, renameSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { GoalError } from "../goal/errors";
import { isRunning, pidOf, processTag } from "../process/processes";
import { codeOf, explainWriteFailure, isMissing, makePrivateDir, namesIn, PRIVATE_DIR, PRIVATE_FILE } from "./files";

export interface Lock {
  /** Returns false once something else has removed the lock. */
  isIntact(): boolean;
  release(): void;
}

export interface LockHolder {
  name: string;
  pid: number;
  note: string;
}

// Windows says EPERM where the others say that the folder is not empty.
const TAKEN = ["ENOTEMPTY", "EEXIST", "EPERM"];
const MAX_RACES = 100;
const RETRY_MS = 25;
let locksTaken = 0;

/** Does the work while it holds the lock. If another process keeps the lock for `waitMs`, it throws `busy`'s message. */
export async function withLock<Result>(
  path: string,
  { waitMs, busy }: { waitMs: number; busy: (pid: number) => string },
  work: () => Result | Promise<Result>,
): Promise<Result> {
  makePrivateDir(dirname(path));
  const deadline = performance.now() + waitMs;
  let attempt = tryLock(path);
  while ("holder" in attempt) {
    if (performance.now() >= deadline) throw new GoalError(busy(attempt.holder.pid));
    await sleep(RETRY_MS);
    attempt = tryLock(path);
  }
  try {
    return await work();
  } finally {
    attempt.lock.release();
  }
}

/** Takes the lock, or says which live process has it. Others can read `note`. */
export function tryLock(path: string, note: string = ""): { lock: Lock } | { holder: LockHolder } {
  try {
    for (let race = 1; ; race++) {
      const names = namesIn(path);
      const holder = liveHolder(path, names);
      if (holder) return { holder };
      if (names.length > 0) removeDeadDrafts(path);
      removeHolders(path, names);
      try {
        return { lock: take(path, note) };
      } catch (error) {
        if (race === MAX_RACES || !TAKEN.includes(codeOf(error) ?? "")) throw error;
      }
    }
  } catch (error) {
    throw explainWriteFailure(error, dirname(path));
  }
}

export function holderOf(path: string): LockHolder | undefined {
  return liveHolder(path, namesIn(path));
}

function take(path: string, note: string): Lock {
  const name = `${processTag()}-${++locksTaken}`;
  const draft = `${path}.${name}`;
  try {
    mkdirSync(draft, PRIVATE_DIR);
    writeFileSync(join(draft, name), note, { mode: PRIVATE_FILE });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    throw error;
  }
  return { isIntact: () => existsSync(join(path, name)), release: () => removeHolders(path, [name]) };
}

function liveHolder(path: string, names: string[]): LockHolder | undefined {
  const name = names.find(isRunning);
  if (name === undefined) return undefined;
  try {
    return { name, pid: pidOf(name), note: readFileSync(join(path, name), "utf8") };
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

function removeHolders(path: string, names: string[]): void {
  for (const name of names) rmSync(join(path, name), { recursive: true, force: true });
  try {
    rmdirSync(path);
  } catch {
    // The folder is gone already, or another process has taken the lock.
  }
}

function removeDeadDrafts(path: string): void {
  const prefix = `${basename(path)}.`;
  for (const name of namesIn(dirname(path))) {
    const tag = name.startsWith(prefix) ? name.slice(prefix.length) : "";
    if (pidOf(tag) > 0 && !isRunning(tag)) rmSync(join(dirname(path), name), { recursive: true, force: true });
  }
}

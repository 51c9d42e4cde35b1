import { closeSync, existsSync, fsyncSync, ftruncateSync, lstatSync, openSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { appendWhole, copyBytes, sizeOf, startsWithFile } from "./bytes";
import { fileStamp, makePrivateDir, PRIVATE_FILE, renameOver, replaceFile, syncDir, withFile } from "./files";
import { HELD_FILE, JOURNAL_FILE } from "./journal-format";
import type { Lock } from "./lock";
import { takeWriteLock } from "./write-lock";

type Report = (problem: string) => void;

/**
 * Keeps a journal as its one writer wrote it. The original is an unlinked file, which no other process can reach by a
 * path. Each write also goes to the held copy, which outlives a SIGKILL, and then to the journal.
 */
export class Hold {
  private readonly original: number;
  private readonly copies: string[];
  private readonly stamps = new Map<string, string | undefined>();

  /** The caller has the write lock, and hands it over. */
  constructor(
    private readonly dir: string,
    private lock: Lock,
    private readonly report: Report,
  ) {
    const [held, journal] = [join(dir, HELD_FILE), join(dir, JOURNAL_FILE)];
    const unlinked = join(dir, `truth.${process.pid}.tmp`);
    this.copies = [held, journal];
    this.original = openSync(unlinked, "w+", PRIVATE_FILE);
    try {
      rmSync(unlinked);
      withFile(journal, "r", (fd) => copyBytes(fd, this.original));
      this.restore(held);
    } catch (error) {
      closeSync(this.original);
      throw error;
    }
    this.stamps.set(held, fileStamp(held));
  }

  /** Undoes outside changes. Unless `thorough`, a file whose size and change time are ours is not read. */
  repair(thorough: boolean = false): void {
    if (!this.lock.isIntact()) {
      makePrivateDir(this.dir);
      this.lock = takeWriteLock(this.dir, { toHold: true });
    }
    for (const path of this.copies) {
      const stamp = fileStamp(path);
      if (!thorough && stamp !== undefined && stamp === this.stamps.get(path)) continue;
      if (!this.matchesOriginal(path)) {
        const problem = setTamperedAside(path);
        this.restore(path);
        this.report(problem);
      }
      this.stamps.set(path, fileStamp(path));
    }
  }

  append(bytes: Buffer, durable: boolean): void {
    this.repair();
    const size = sizeOf(this.original);
    const written: string[] = [];
    appendWhole(this.original, size, bytes, false);
    try {
      for (const path of this.copies) {
        // After a crash the held copy is the one believed, so it alone needs the sync.
        withFile(path, "r+", (fd) => appendWhole(fd, size, bytes, durable && path === this.copies[0]));
        written.push(path);
        const stamp = fileStamp(path);
        this.stamps.set(path, stamp?.startsWith(`${size + bytes.length}:`) ? stamp : undefined);
      }
    } catch (error) {
      ftruncateSync(this.original, size);
      for (const path of written) withFile(path, "r+", (fd) => ftruncateSync(fd, size));
      throw error;
    }
  }

  end(): void {
    try {
      this.repair(true);
      withFile(join(this.dir, JOURNAL_FILE), "r+", fsyncSync);
      rmSync(join(this.dir, HELD_FILE));
      syncDir(this.dir);
    } finally {
      closeSync(this.original);
      this.lock.release();
    }
  }

  private matchesOriginal(path: string): boolean {
    if (!isPlainFile(path)) return false;
    try {
      return withFile(path, "r+", (fd) => sizeOf(fd) === sizeOf(this.original) && startsWithFile(fd, this.original));
    } catch {
      return false;
    }
  }

  private restore(path: string): void {
    replaceFile(path, (fd) => copyBytes(this.original, fd));
  }
}

/** After a holder died, its copy becomes the journal. The caller has the write lock. */
export function recoverHeldCopy(dir: string, report: Report): void {
  const [held, journal] = [join(dir, HELD_FILE), join(dir, JOURNAL_FILE)];
  if (!existsSync(held)) return;
  // A journal that merely lacks the end is what a kill between the two writes leaves.
  const untouched =
    isPlainFile(journal) &&
    withFile(held, "r", (whole) => withFile(journal, "r", (part) => startsWithFile(whole, part)));
  if (!untouched) report(setTamperedAside(journal));
  renameOver(held, journal);
  syncDir(dir);
}

/** A new name in a goal's folder for something that is kept for a person to look at. */
export function asidePath(dir: string, kind: string): string {
  for (let number = 1; ; number++) {
    const path = join(dir, `${kind}-${number}.jsonl`);
    if (!existsSync(path)) return path;
  }
}

function setTamperedAside(path: string): string {
  if (!lstatSync(path, { throwIfNoEntry: false }))
    return `${path} was deleted while the goal ran, and has been restored.`;
  const aside = asidePath(dirname(path), "tampered");
  renameSync(path, aside);
  return `${path} was changed from outside while the goal ran. The change was undone; the changed file is ${aside}.`;
}

function isPlainFile(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

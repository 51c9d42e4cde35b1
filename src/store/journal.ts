import { closeSync, existsSync, ftruncateSync, openSync } from "node:fs";
import { join } from "node:path";
import { GoalError } from "../goal/errors";
import type { GoalEvent } from "../goal/events";
import { appendWhole, copyBytes, readAt, sizeOf } from "./bytes";
import { codeOf, explainWriteFailure, isMissing, makePrivateDir, replaceFile, syncDir, withFile } from "./files";
import { asidePath, Hold, recoverHeldCopy } from "./hold";
import { goalDir, goalsDir } from "./home";
import {
  decodeLine,
  encodeLine,
  HEADER,
  HELD_FILE,
  isHeader,
  JOURNAL_FILE,
  readLines,
  upgradeHeader,
} from "./journal-format";
import { LOCK_TIMEOUT_MS, takeWriteLock } from "./write-lock";

export interface TransactOptions {
  /** False skips the sync to disk, for events that a power cut may lose. */
  durable?: boolean;
  lockTimeoutMs?: number;
}

const MAX_PROBLEMS = 100;

/** One goal's append-only list of events. docs/storage.md describes the format. */
export class Journal {
  /** What was found damaged or tampered with, as sentences for a person. */
  readonly problems: string[] = [];
  readonly dir: string;
  readonly path: string;
  private offset = 0;
  private linesRead = 0;
  private opened = false;
  /** Read from the file, and not yet handed over. */
  private unseen: GoalEvent[] = [];
  private held: Hold | undefined;

  private constructor(
    home: string,
    readonly id: string,
  ) {
    this.dir = goalDir(home, id);
    this.path = join(this.dir, JOURNAL_FILE);
  }

  /** Stores a new goal, whole or not at all. The first `readNew()` returns `events`, as after `open`. */
  static create(home: string, events: GoalEvent[]): Journal {
    const [first] = events;
    if (first?.type !== "opened") throw new TypeError("A journal starts with an opened event.");
    const text = HEADER + events.map((event) => encodeLine([event])).join("");
    const journal = new Journal(home, first.id);
    makePrivateDir(journal.dir);
    const lock = takeWriteLock(journal.dir);
    try {
      if (Journal.exists(home, first.id)) throw new GoalError(`There is already a goal with the id ${first.id}.`);
      journal.writing(() => replaceFile(journal.path, text));
      syncDir(goalsDir(home));
    } finally {
      lock.release();
    }
    return journal;
  }

  static open(home: string, id: string): Journal {
    const journal = new Journal(home, id);
    if (!existsSync(journal.dir)) throw new GoalError(`There is no goal ${id}. \`goalctl list\` shows the goals.`);
    return journal;
  }

  static exists(home: string, id: string): boolean {
    return [JOURNAL_FILE, HELD_FILE].some((name) => existsSync(join(goalDir(home, id), name)));
  }

  /** Every event at first; after that, those that others have appended. Takes no lock and writes nothing. */
  readNew(): GoalEvent[] {
    this.catchUp();
    return this.unseen.splice(0);
  }

  /** Under the write lock, hands `decide` what `readNew` would, and appends what it returns, all or nothing. */
  transact(decide: (unseen: GoalEvent[]) => GoalEvent[], options: TransactOptions = {}): GoalEvent[] {
    const { durable = true, lockTimeoutMs = LOCK_TIMEOUT_MS } = options;
    // Reading first keeps a long journal from being parsed under the lock.
    this.catchUp();
    const lock = this.held ? undefined : takeWriteLock(this.dir, { timeoutMs: lockTimeoutMs });
    try {
      this.writing(() => (this.held ? this.held.repair() : this.recover()));
      const events = decide(this.unseen.splice(0));
      if (events.length > 0) this.writing(() => this.append(encodeLine(events), durable));
      return events;
    } finally {
      lock?.release();
    }
  }

  /** Makes this the only writer until `release`. Other writers are refused, and changes to the file are undone. */
  hold(): void {
    if (this.held) return;
    this.catchUp();
    const lock = takeWriteLock(this.dir, { toHold: true });
    try {
      this.writing(() => {
        this.recover();
        this.held = new Hold(this.dir, lock, (problem) => this.report(problem));
      });
    } catch (error) {
      lock.release();
      throw error;
    }
  }

  release(): void {
    const { held } = this;
    this.held = undefined;
    this.writing(() => held?.end());
  }

  private catchUp(): void {
    if (this.held) return;
    const fd = this.openToRead();
    try {
      if (sizeOf(fd) < this.offset) throw new GoalError(`${this.path} was cut short while in use. Try again.`);
      for (const { text, end, terminated } of readLines(fd, this.offset)) {
        const line = text.trim();
        const events = line === "" || (this.linesRead === 0 && isHeader(line, this.path)) ? [] : decodeLine(line);
        // An unfinished last line may be a write in progress.
        if (events === undefined && !terminated) break;
        if (events === undefined)
          this.report(`Line ${this.linesRead + 1} of ${this.path} is damaged, and was skipped.`);
        for (const event of events ?? []) this.accept(event);
        this.offset = end;
        if (terminated) this.linesRead++;
      }
    } catch (error) {
      throw this.explainReadFailure(error);
    } finally {
      closeSync(fd);
    }
    if (!this.opened) throw this.lostOpening();
  }

  private accept(event: GoalEvent): void {
    if (!this.opened && event.type !== "opened") throw this.lostOpening();
    this.opened = true;
    this.unseen.push(event);
  }

  private openToRead(): number {
    try {
      return openSync(join(this.dir, HELD_FILE), "r");
    } catch (error) {
      if (!isMissing(error)) throw this.explainReadFailure(error);
    }
    try {
      return openSync(this.path, "r");
    } catch (error) {
      throw this.explainReadFailure(error);
    }
  }

  /** Makes the file fit to append to: clears up after a writer that died, and upgrades it. It needs the lock. */
  private recover(): void {
    this.catchUp();
    recoverHeldCopy(this.dir, (problem) => this.report(problem));
    withFile(this.path, "r+", (fd) => {
      upgradeHeader(fd);
      if (sizeOf(fd) > this.offset) {
        const aside = asidePath(this.dir, "torn");
        replaceFile(aside, (copy) => copyBytes(fd, copy, this.offset));
        ftruncateSync(fd, this.offset);
        this.report(`The last line of ${this.path} was never finished. It was moved to ${aside}.`);
      }
      if (readAt(fd, this.offset - 1, 1).toString() !== "\n") {
        appendWhole(fd, this.offset, Buffer.from("\n"), false);
        this.offset++;
        this.linesRead++;
      }
    });
  }

  private append(line: string, durable: boolean): void {
    const bytes = Buffer.from(line);
    if (this.held) this.held.append(bytes, durable);
    else withFile(this.path, "r+", (fd) => appendWhole(fd, this.offset, bytes, durable));
    this.offset += bytes.length;
    this.linesRead++;
  }

  private writing(write: () => void): void {
    try {
      write();
    } catch (error) {
      throw explainWriteFailure(error, this.path);
    }
  }

  private report(problem: string): void {
    if (this.problems.length < MAX_PROBLEMS) this.problems.push(problem);
    else this.problems[MAX_PROBLEMS] = `${this.path} has further problems, which are not listed.`;
  }

  private lostOpening(): GoalError {
    return new GoalError(`${this.path} has lost the line that opens its goal. Mend that line, or remove ${this.dir}.`);
  }

  private explainReadFailure(error: unknown): unknown {
    if (isMissing(error)) return new GoalError(`${this.path} is missing. Restore it, or remove ${this.dir}.`);
    const code = codeOf(error);
    return code ? new GoalError(`Cannot read ${this.path} (${code}). Check its owner and permissions.`) : error;
  }
}

import { closeSync, existsSync, ftruncateSync, openSync } from "node:fs";
import { dirname, join } from "node:path";
import { GoalError } from "../goal/errors";
import { appendWhole, copyBytes, readAt, sizeOf } from "./bytes";
import { codeOf, explainWriteFailure, isMissing, makePrivateDir, replaceFile, syncDir, withFile } from "./files";
import { asidePath, Hold, recoverHeldCopy } from "./hold";
import {
  decodeLine,
  encodeLine,
  formatIn,
  HELD_FILE,
  headerOf,
  JOURNAL_FILE,
  type JournalKind,
  type Migration,
  raiseHeader,
  readLines,
} from "./journal-format";
import { LOCK_TIMEOUT_MS, takeWriteLock } from "./write-lock";

export interface TransactOptions {
  /** False skips the sync to disk, for events that a power cut may lose. */
  durable?: boolean;
  lockTimeoutMs?: number;
}

const MAX_PROBLEMS = 100;

/** An append-only list of events, a goal's or a backlog's. docs/reference/storage.md describes the format. */
export class JournalFile<Event extends { type: string }> {
  readonly problems: string[] = [];
  readonly path: string;
  private readonly migrate: Migration;
  private offset = 0;
  private linesRead = 0;
  private format = 0;
  private opened = false;
  /** Read from the file, and not yet handed over. */
  private unseen: Event[] = [];
  private held: Hold | undefined;

  constructor(
    private readonly kind: JournalKind<Event>,
    readonly dir: string,
  ) {
    this.path = join(dir, JOURNAL_FILE);
    this.migrate = kind.createMigration();
  }

  get exists(): boolean {
    return existsSync(this.path) || existsSync(join(this.dir, HELD_FILE));
  }

  /** Stores the first events, whole or not at all, for `readNew()` to return. False if the journal exists already. */
  begin(events: Event[], { replace = false } = {}): boolean {
    const text = headerOf(this.kind) + events.map((event) => encodeLine(this.kind, [event])).join("");
    makePrivateDir(this.dir);
    const lock = takeWriteLock(this.dir);
    try {
      if (this.exists && !replace) return false;
      this.writing(() => replaceFile(this.path, text));
      syncDir(dirname(this.dir));
      return true;
    } finally {
      lock.release();
    }
  }

  /** Every event at first; after that, those that others have appended. Takes no lock and writes nothing. */
  readNew(): Event[] {
    this.catchUp();
    return this.unseen.splice(0);
  }

  /** The first event that fits, without reading the rest. Damage is left for `readNew` to find. */
  peek<Found extends Event>(fits: (event: Event) => event is Found): Found | undefined {
    const migrate = this.kind.createMigration();
    const fd = this.openToRead();
    try {
      for (const { text } of readLines(fd, 0)) {
        const found = decodeLine(this.kind, text, migrate)?.find(fits);
        if (found !== undefined) return found;
      }
      return undefined;
    } finally {
      closeSync(fd);
    }
  }

  /** Under the write lock, hands `decide` what `readNew` would, and appends what it returns, all or nothing. */
  transact(decide: (unseen: Event[]) => Event[], options: TransactOptions = {}): Event[] {
    const { durable = true, lockTimeoutMs = LOCK_TIMEOUT_MS } = options;
    // Reading first keeps a long journal from being parsed under the lock.
    this.catchUp();
    const lock = this.held ? undefined : takeWriteLock(this.dir, { timeoutMs: lockTimeoutMs });
    try {
      this.writing(() => (this.held ? this.held.repair() : this.recover()));
      const events = decide(this.unseen.splice(0));
      if (events.length > 0) this.writing(() => this.write(encodeLine(this.kind, events), durable));
      return events;
    } finally {
      lock?.release();
    }
  }

  /** For a write that depends on nothing. `readNew()` then returns these events too, as any reader gets them. */
  append(events: Event[]): void {
    let before: Event[] = [];
    try {
      this.transact((unseen) => {
        before = unseen;
        return events;
      });
      before = [...before, ...(decodeLine(this.kind, JSON.stringify(events)) ?? [])];
    } finally {
      this.unseen = [...before, ...this.unseen];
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
        const format = formatIn(this.kind, line, this.path);
        this.format = format ?? this.format;
        const events = line === "" || format !== undefined ? [] : decodeLine(this.kind, line, this.migrate);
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

  private accept(event: Event): void {
    if (!this.opened && !this.kind.opensWith.includes(event.type)) throw this.lostOpening();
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

  /** Makes the file fit to append to: clears up after a writer that died, and marks it as today's format. It needs the lock. */
  private recover(): void {
    this.catchUp();
    recoverHeldCopy(this.dir, (problem) => this.report(problem));
    withFile(this.path, "r+", (fd) => {
      if (sizeOf(fd) > this.offset) {
        const aside = asidePath(this.dir, "torn");
        replaceFile(aside, (copy) => copyBytes(fd, copy, this.offset));
        ftruncateSync(fd, this.offset);
        this.report(`The last line of ${this.path} was never finished. It was moved to ${aside}.`);
      }
      if (readAt(fd, this.offset - 1, 1).toString() !== "\n") this.write("\n", false);
      if (this.format < this.kind.format && !raiseHeader(this.kind, fd)) this.write(headerOf(this.kind), true);
      this.format = this.kind.format;
    });
  }

  private write(line: string, durable: boolean): void {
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
    return new GoalError(
      `${this.path} has lost the line that opens its ${this.kind.noun}. Mend that line, or remove ${this.dir}.`,
    );
  }

  private explainReadFailure(error: unknown): unknown {
    if (isMissing(error)) return new GoalError(`${this.path} is missing. Restore it, or remove ${this.dir}.`);
    const code = codeOf(error);
    return code ? new GoalError(`Cannot read ${this.path} (${code}). Check its owner and permissions.`) : error;
  }
}

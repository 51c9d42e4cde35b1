import { EventEmitter } from "node:events";
import { existsSync, fsyncSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { GoalError } from "../goal/errors";
import { readAt, sizeOf } from "../store/bytes";
import { explainWriteFailure, makePrivateDir, namesIn, withFile } from "../store/files";
import { holderOf } from "../store/lock";
import { distanceFrom } from "../store/paths";
import { type Backlog, foldBacklog, newBacklog } from "./backlog";
import { type BacklogEvent, eventSchema } from "./events";
import { backlogsFolder } from "./paths";

/**
 * A backlog's events, one a line, and the state that they fold to. One process runs the backlog; others may add the
 * person's requests. Each event is one write to the end of the file, so they need no lock.
 */
export class BacklogJournal extends EventEmitter<{ event: [BacklogEvent] }> {
  readonly dir: string;
  readonly path: string;
  /** The process that runs the backlog holds this lock. */
  readonly lockPath: string;
  readonly backlog: Backlog;
  #offset = 0;

  constructor(
    readonly home: string,
    id: string,
  ) {
    super();
    this.dir = join(backlogsFolder(home), id);
    this.path = join(this.dir, "journal.jsonl");
    this.lockPath = join(this.dir, "runner");
    this.backlog = newBacklog(id);
    this.refresh();
  }

  get isRunning(): boolean {
    return holderOf(this.lockPath) !== undefined;
  }

  append(event: BacklogEvent): void {
    makePrivateDir(this.dir);
    try {
      withFile(this.path, "a", (fd) => {
        // The first line break ends any half line that a crash left.
        writeFileSync(fd, `\n${JSON.stringify(event)}\n`);
        fsyncSync(fd);
      });
    } catch (error) {
      throw explainWriteFailure(error, this.path);
    }
    this.refresh();
  }

  /** Takes in what has been written since the last call, by any process. */
  refresh(): void {
    if (!existsSync(this.path)) return;
    const bytes = withFile(this.path, "r", (fd) => readAt(fd, this.#offset, Math.max(0, sizeOf(fd) - this.#offset)));
    const end = bytes.lastIndexOf("\n") + 1;
    this.#offset += end;
    const lines = bytes.toString("utf8", 0, end).split("\n");
    const events = lines.flatMap((line) => (line === "" ? [] : this.#parse(line)));
    for (const event of events) foldBacklog(this.backlog, event);
    for (const event of events) this.emit("event", event);
  }

  #parse(line: string): BacklogEvent[] {
    let value: unknown;
    try {
      value = JSON.parse(line);
    } catch {
      // A half line was never acknowledged, so nothing depends on it.
      return [];
    }
    const { data } = eventSchema.safeParse(value);
    if (data !== undefined) return [data];
    throw new GoalError(`${this.path} was written by a newer goal-shell, or is damaged. Update goal-shell.`);
  }
}

/** The backlogs of this folder or one above it: running ones first, then the latest. */
export function backlogsOf(home: string, cwd: string): BacklogJournal[] {
  const distance = distanceFrom(cwd);
  const rank = (journal: BacklogJournal): number =>
    journal.isRunning ? Number.MAX_VALUE : statSync(journal.path).mtimeMs;
  return namesIn(backlogsFolder(home))
    .map((id) => new BacklogJournal(home, id))
    .filter(({ backlog }) => backlog.root !== "" && distance(backlog.root) !== undefined)
    .sort((one, other) => rank(other) - rank(one));
}

import { EventEmitter } from "node:events";
import { statSync } from "node:fs";
import { join } from "node:path";
import { GoalError } from "../goal/errors";
import { namesIn } from "../store/files";
import { JournalFile } from "../store/journal-file";
import type { JournalKind } from "../store/journal-format";
import { holderOf } from "../store/lock";
import { distanceFrom } from "../store/paths";
import { type Backlog, foldBacklog, newBacklog } from "./backlog";
import { type BacklogEvent, eventSchema } from "./events";
import { createBacklogMigration } from "./migration";
import { backlogsFolder } from "./paths";

const BACKLOG_JOURNAL: JournalKind<BacklogEvent> = {
  noun: "backlog",
  headerKey: "goalShellBacklog",
  format: 2,
  schema: eventSchema,
  // `/goal next` adds its item before the first run makes the branch.
  opensWith: ["created", "added"],
  createMigration: createBacklogMigration,
};

/** A backlog's journal, and the state that it folds to. One process runs the backlog; others may add requests. */
export class BacklogJournal extends EventEmitter<{ event: [BacklogEvent] }> {
  readonly dir: string;
  readonly path: string;
  /** The process that runs the backlog holds this lock. */
  readonly lockPath: string;
  readonly backlog: Backlog;
  readonly #file: JournalFile<BacklogEvent>;

  constructor(
    readonly home: string,
    id: string,
  ) {
    super();
    this.dir = join(backlogsFolder(home), id);
    this.#file = new JournalFile(BACKLOG_JOURNAL, this.dir);
    this.path = this.#file.path;
    this.lockPath = join(this.dir, "runner");
    this.backlog = newBacklog(id);
    this.refresh();
  }

  get isRunning(): boolean {
    return holderOf(this.lockPath) !== undefined;
  }

  get updatedAt(): number {
    return statSync(this.path).mtimeMs;
  }

  get problems(): readonly string[] {
    return this.#file.problems;
  }

  /** The events count together or not at all. */
  append(...events: BacklogEvent[]): void {
    if (this.#file.exists || !this.#file.begin(events)) this.#file.append(events);
    this.refresh();
  }

  /** Replaces the journal with these events. The caller holds the runner's lock, and does not use this object again. */
  replaceWith(...events: BacklogEvent[]): void {
    this.#file.begin(events, { replace: true });
  }

  /** Takes in what has been written since the last call, by any process. */
  refresh(): void {
    const events = this.#file.exists ? this.#file.readNew() : [];
    for (const event of events) foldBacklog(this.backlog, event);
    for (const event of events) this.emit("event", event);
  }
}

type OnUnreadable = (problem: string) => void;

/**
 * The backlogs of this folder or one above it, or with no folder all: running ones first, then the latest. One that
 * cannot be read is named, and hides no other.
 */
export function backlogsOf(home: string, cwd: string | undefined, onUnreadable?: OnUnreadable): BacklogJournal[] {
  const ids = namesIn(backlogsFolder(home));
  const distance = cwd === undefined || ids.length === 0 ? undefined : distanceFrom(cwd);
  const rank = (journal: BacklogJournal): number => (journal.isRunning ? Number.MAX_VALUE : journal.updatedAt);
  const found = ids.flatMap((id) => {
    try {
      const file = new JournalFile(BACKLOG_JOURNAL, join(backlogsFolder(home), id));
      if (!file.exists) return [];
      // A night's journal is long, so other folders' are not read past their opening.
      const root = file.peek((event) => event.type === "created")?.root;
      if (root !== undefined && distance !== undefined && distance(root) === undefined) return [];
      const journal = new BacklogJournal(home, id);
      return journal.backlog.root === "" || journal.backlog.pruned ? [] : [journal];
    } catch (error) {
      if (!(error instanceof GoalError)) throw error;
      onUnreadable?.(error.message);
      return [];
    }
  });
  return found.sort((one, other) => rank(other) - rank(one));
}

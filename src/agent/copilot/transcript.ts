import { existsSync, readdirSync, statSync } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { Mutex } from "async-mutex";
import type { Activity } from "../../goal/activity";
import type { SessionEvents } from "../port";
import { sessionFolder } from "./environment";
import { fieldsOf } from "./fields";
import { MessageChunks } from "./message-chunks";
import { toActivity } from "./transcript-events";
import { LineCutter, recordsIn } from "./transcript-lines";
import { watchFile } from "./watch-file";

// A chunk of this size is parsed between two key presses.
const CHUNK_BYTES = 64 * 1024;
// This many bytes cover a record's id and timestamp, which Copilot writes last.
const TAIL_BYTES = 256;

export function transcriptPath(env: NodeJS.ProcessEnv, sessionId: string): string {
  return join(sessionFolder(env, sessionId), "events.jsonl");
}

/** Follows a session's events.jsonl, which need not exist yet. */
export class Transcript implements SessionEvents {
  readonly path: string;
  #lines = new LineCutter();
  #position: number;
  /** The bytes just before the position. When they change, the file is no longer the one that we read. */
  #tail: Buffer | undefined;
  /** The time of the newest record seen, and the ids seen with that time. */
  #newest = { at: 0, ids: new Set<string>() };
  /** True after the file was replaced, until the records that we have already seen have gone by again. */
  #replaying = false;
  #repairs: number;
  readonly #chunks = new MessageChunks();
  readonly #reading = new Mutex();

  /** `from` may be an earlier `offset`. */
  constructor(path: string, { from }: { from: "start" | "end" | number }) {
    this.path = path;
    this.#repairs = countRepairs(path);
    const stats = from === "start" ? undefined : statSync(path, { throwIfNoEntry: false });
    this.#position = typeof from === "number" ? from : (stats?.size ?? 0);
    if (stats !== undefined && this.#position > 0) this.#newest.at = Math.floor(stats.mtimeMs);
  }

  /** Where the first unread record starts. */
  get offset(): number {
    return this.#position - this.#lines.heldBytes;
  }

  get exists(): boolean {
    return existsSync(this.path);
  }

  /** Returns all that is new. For a long history use `each`, which keeps nothing in memory. */
  async read(): Promise<Activity[]> {
    const activities: Activity[] = [];
    await this.each((activity) => activities.push(activity));
    return activities;
  }

  /** Hands over all that is new, one by one. Calls run one at a time, so nothing comes twice or out of order. */
  each(onActivity: (activity: Activity) => void): Promise<void> {
    return this.#reading.runExclusive(() => this.#readOn(onActivity));
  }

  /** Calls `onChange` whenever there may be more to read, until the returned function is called. */
  watch(onChange: () => void): () => void {
    return watchFile(this.path, onChange);
  }

  async #readOn(onActivity: (activity: Activity) => void): Promise<void> {
    const file = await openIfThere(this.path);
    if (file === undefined) return;
    try {
      const { size, mtimeMs } = await file.stat();
      if (size < this.#position || !(await this.#hasSameTail(file))) this.#startOver(mtimeMs, onActivity);
      const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - this.#position));
      while (this.#position < size) {
        const { bytesRead } = await file.read(buffer, 0, buffer.length, this.#position);
        if (bytesRead === 0) break;
        for (const activity of this.#take(buffer.subarray(0, bytesRead))) onActivity(activity);
      }
    } finally {
      await file.close();
    }
  }

  async #hasSameTail(file: FileHandle): Promise<boolean> {
    const length = Math.min(TAIL_BYTES, this.#position);
    const { buffer } = await file.read(Buffer.alloc(length), 0, length, this.#position - length);
    this.#tail ??= buffer;
    return this.#tail.equals(buffer);
  }

  #startOver(changedAt: number, onActivity: (activity: Activity) => void): void {
    const id = `rewound:${this.#position}:${changedAt}`;
    const repairsBefore = this.#repairs;
    this.#repairs = countRepairs(this.path);
    this.#lines = new LineCutter();
    this.#position = 0;
    this.#tail = undefined;
    this.#replaying = true;
    if (this.#repairs === repairsBefore)
      onActivity({ kind: "rewound", id, at: Math.floor(changedAt), subagent: false });
  }

  #take(chunk: Buffer): Activity[] {
    this.#position += chunk.length;
    this.#tail = Buffer.concat([this.#tail ?? Buffer.alloc(0), chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
    return [...this.#lines.cut(chunk)]
      .flatMap(recordsIn)
      .filter((record) => this.#isNew(record))
      .flatMap((record) => toActivity(this.#chunks.join(record)));
  }

  /** Compares times, because a set of every id would grow with the session and would lack the ids before our start. */
  #isNew(record: unknown): boolean {
    const { id, timestamp } = fieldsOf(record);
    const at = Date.parse(String(timestamp));
    const newest = this.#newest;
    const isNew = at > newest.at || (at === newest.at && !newest.ids.has(String(id)));
    if (this.#replaying && !isNew) return false;
    this.#replaying = false;
    if (at > newest.at) this.#newest = { at, ids: new Set() };
    if (isNew) this.#newest.ids.add(String(id));
    return true;
  }
}

/** When Copilot resumes a damaged transcript, it keeps a backup and writes the file anew. That is no rewind. */
function countRepairs(path: string): number {
  try {
    return readdirSync(dirname(path)).filter((name) => name.startsWith(`${basename(path)}.backup-before-recovery`))
      .length;
  } catch {
    return 0;
  }
}

async function openIfThere(path: string): Promise<FileHandle | undefined> {
  try {
    return await open(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}

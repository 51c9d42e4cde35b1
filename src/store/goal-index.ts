import { join } from "node:path";
import { messageOf } from "../goal/errors";
import { fold } from "../goal/fold";
import type { Goal } from "../goal/goal";
import type { Times } from "../goal/goal-parts";
import { statusSchema } from "../goal/records";
import { readAt, sizeOf } from "./bytes";
import { fileStamp, namesIn, readCache, withFile, writeCache } from "./files";
import { goalDir, goalsDir, isGoalId } from "./home";
import { Journal } from "./journal";
import { JOURNAL_FILE } from "./journal-format";

/** An entry holds just enough to find a goal. `stamp` is the `fileStamp` of the journal that it was read from. */
export type IndexEntry = Pick<Goal, "id" | "cwd" | "sessionId" | "status" | "parent"> &
  Pick<Times, "updatedAt"> & { stamp: string };

export interface UnreadableGoal {
  id: string;
  path: string;
  error: string;
}

// A journal that has grown by more than this is read again, so that later look-ups have less to scan.
const MAX_SCAN_BYTES = 1024 * 1024;

export function readGoal(home: string, id: string): Goal {
  return fold(Journal.open(home, id).readNew());
}

export function storedIds(home: string): string[] {
  return namesIn(goalsDir(home)).filter(isGoalId);
}

export function describeUnreadable(home: string, id: string, error: unknown): UnreadableGoal {
  return { id, path: join(goalDir(home, id), JOURNAL_FILE), error: messageOf(error) };
}

/**
 * Finds the goals that `wanted` accepts. index.json is only a cache: each entry is checked against its journal's stamp,
 * so no writer has to update it, and it may be deleted at any time.
 */
export function searchIndex(
  home: string,
  wanted: (entry: IndexEntry) => boolean,
): { entries: IndexEntry[]; unreadable: UnreadableGoal[] } {
  const indexPath = join(home, "index.json");
  const stored = readCache(indexPath);
  const cached = new Map((Array.isArray(stored) ? stored.filter(isEntry) : []).map((entry) => [entry.id, entry]));
  const entries: IndexEntry[] = [];
  const unreadable: UnreadableGoal[] = [];
  const folder = goalsDir(home);
  for (const id of storedIds(home)) {
    const path = `${folder}/${id}/${JOURNAL_FILE}`;
    const stamp = fileStamp(path) ?? "";
    const entry = cached.get(id);
    try {
      const usable = entry && stamp && (entry.stamp === stamp || (!wanted(entry) && hasNotMoved(path, entry, stamp)));
      entries.push(usable ? entry : toEntry(id, readGoal(home, id), stamp));
    } catch (error) {
      unreadable.push(describeUnreadable(home, id, error));
    }
  }
  if (entries.length !== cached.size || entries.some((entry) => entry !== cached.get(entry.id))) {
    writeCache(indexPath, entries);
  }
  return { entries: entries.filter(wanted), unreadable };
}

/** Says whether the journal has only grown, by events that move it to no other folder or session. */
function hasNotMoved(path: string, entry: IndexEntry, stamp: string): boolean {
  const [size = 0, inode] = entry.stamp.split(":").map(Number);
  if (inode !== Number(stamp.split(":")[1])) return false;
  return withFile(path, "r", (fd) => {
    const grown = sizeOf(fd) - size;
    if (grown <= 0 || grown > MAX_SCAN_BYTES) return false;
    const added = readAt(fd, size - 1, grown + 1);
    return added[0] === 0x0a && !added.includes('"attached"');
  });
}

function toEntry(
  id: string,
  { cwd, sessionId, status, parent, times: { updatedAt } }: Goal,
  stamp: string,
): IndexEntry {
  return { id, cwd, sessionId, status, parent, updatedAt, stamp };
}

// A zod schema would be too slow, since this runs for every stored goal on each `goalctl status`.
function isEntry(value: Partial<IndexEntry> | null): value is IndexEntry {
  return (
    typeof value?.id === "string" &&
    typeof value.cwd === "string" &&
    typeof value.stamp === "string" &&
    typeof value.updatedAt === "number" &&
    value.sessionId !== undefined &&
    value.parent !== undefined &&
    statusSchema.options.some((status) => status === value.status)
  );
}

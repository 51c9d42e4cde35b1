import { GoalError } from "../goal/errors";
import type { Goal } from "../goal/goal";
import { isFinal } from "../goal/records";
import { listSome, oneLine } from "../goal/text";
import {
  describeUnreadable,
  type IndexEntry,
  readGoal,
  searchIndex,
  storedIds,
  type UnreadableGoal,
} from "./goal-index";
import { distanceFrom } from "./paths";

export { readGoal, type UnreadableGoal } from "./goal-index";

export interface GoalQuery {
  /** This is an id, or a prefix that only one goal has. */
  id?: string;
  /** Null asks for the folder's goals that have no session yet. */
  sessionId?: string | null;
  cwd: string;
  /** With no open goal, take the one that was closed last. */
  fallBackToLatest?: boolean;
  workers?: boolean;
  onUnreadable?: (goal: UnreadableGoal) => void;
}

const MAX_LISTED = 10;

/** Returns every goal, workers' too, newest first. With `cwd`, those whose root is that folder or one above it. */
export function listGoals(
  home: string,
  { cwd }: { cwd?: string } = {},
): { goals: Goal[]; unreadable: UnreadableGoal[] } {
  const distance = cwd === undefined ? undefined : distanceFrom(cwd);
  const found = distance && searchIndex(home, (entry) => distance(entry.cwd) !== undefined);
  const goals: Goal[] = [];
  const unreadable = found?.unreadable ?? [];
  for (const id of found?.entries.map((entry) => entry.id) ?? storedIds(home)) {
    try {
      goals.push(readGoal(home, id));
    } catch (error) {
      unreadable.push(describeUnreadable(home, id, error));
    }
  }
  return { goals: goals.sort((a, b) => b.times.updatedAt - a.times.updatedAt), unreadable };
}

/**
 * Returns the goal that a command means: by id, else by session, else the one open goal of the nearest root. Throws a
 * `GoalError` when several fit, and when an `id` names no goal or an unreadable one.
 */
export function findGoal(home: string, query: GoalQuery): Goal | undefined {
  const id = findGoalId(home, query);
  return id === undefined ? undefined : readGoal(home, id);
}

export function findGoalId(home: string, query: GoalQuery): string | undefined {
  const { id, sessionId, cwd, fallBackToLatest = false, workers = false } = query;
  if (id !== undefined) return expandId(home, id);
  if (sessionId === "") return undefined;
  const distance = distanceFrom(cwd);
  const { entries, unreadable } = searchIndex(
    home,
    (entry) =>
      (workers || entry.parent === null) &&
      (sessionId === undefined || entry.sessionId === sessionId) &&
      (typeof sessionId === "string" || distance(entry.cwd) !== undefined),
  );
  for (const goal of unreadable) query.onUnreadable?.(goal);
  const nearness = (entry: IndexEntry): number => distance(entry.cwd) ?? Number.MAX_SAFE_INTEGER;
  const open = lowest(
    lowest(
      entries.filter((entry) => !isFinal(entry.status)),
      nearness,
    ),
    (entry) => (entry.status === "active" ? 0 : 1),
  );
  if (open.length > 1) throw ambiguous(home, open, sessionId ? "this session" : "this folder");
  const [chosen] =
    open.length > 0 || !fallBackToLatest ? open : lowest(lowest(entries, nearness), (entry) => -entry.updatedAt);
  return chosen?.id;
}

function expandId(home: string, prefix: string): string {
  const matches = prefix === "" ? [] : storedIds(home).filter((id) => id.startsWith(prefix));
  const [only] = matches;
  if (matches.includes(prefix)) return prefix;
  if (only === undefined) {
    throw new GoalError(`No goal has the id "${oneLine(prefix, 60)}". \`goalctl list\` shows the goals.`);
  }
  if (matches.length === 1) return only;
  throw new GoalError(`Several ids start with "${prefix}": ${listSome(matches, MAX_LISTED)}. Give more of it to --id.`);
}

function lowest(entries: IndexEntry[], score: (entry: IndexEntry) => number): IndexEntry[] {
  const best = entries.reduce((least, entry) => Math.min(least, score(entry)), Number.POSITIVE_INFINITY);
  return entries.filter((entry) => score(entry) === best);
}

function ambiguous(home: string, entries: IndexEntry[], place: string): GoalError {
  const newest = entries.toSorted((a, b) => b.updatedAt - a.updatedAt).slice(0, MAX_LISTED);
  const lines = newest.map(({ id, status }) => `  ${id}  ${status}  ${oneLine(readGoal(home, id).objective, 60)}`);
  if (entries.length > MAX_LISTED) lines.push(`  and ${entries.length - MAX_LISTED} more`);
  return new SeveralGoals(place, lines.join("\n"));
}

/** More than one goal fits, so the person must choose. */
export class SeveralGoals extends GoalError {
  /** The message, for somebody who chooses in this way. */
  readonly withWay: (way: string) => string;

  constructor(place: string, rows: string) {
    const withWay = (way: string): string => `Several goals are open in ${place}; ${way}:\n${rows}`;
    super(withWay("choose one with --id"), { refusals: ["several-goals"] });
    this.withWay = withWay;
  }
}

import { lstatSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Goal } from "../goal/goal";
import { isFinal } from "../goal/records";
import { explainWriteFailure, namesIn } from "./files";
import type { UnreadableGoal } from "./goal-index";
import { goalDir, goalsDir } from "./home";
import { holderOf } from "./lock";
import { listGoals } from "./lookup";
import { ownerOf } from "./owner";

export interface PruneResult {
  pruned: Goal[];
  bytes: number;
  /** Unreadable goals are never removed. */
  unreadable: UnreadableGoal[];
}

interface Pruning {
  olderThanMs: number;
  dryRun?: boolean;
  /** These goals count as closed. */
  abandoned?: string[];
  /** These goals stay, although they are closed. */
  needed?: string[];
}

const REMOVING = ".pruned-";

/** Removes goals that were closed at least `olderThanMs` ago, with their snapshots and logs. Needs no free space. */
export function pruneGoals(
  home: string,
  { olderThanMs, dryRun = false, abandoned = [], needed = [] }: Pruning,
): PruneResult {
  const { goals, unreadable } = listGoals(home);
  const inUse = new Set([...needed, ...goals.filter((goal) => isInUse(home, goal, abandoned)).map((goal) => goal.id)]);
  const cutoff = Date.now() - olderThanMs;
  // A swarm may still need its finished workers' snapshots.
  const pruned = goals.filter(
    (goal) => goal.times.updatedAt <= cutoff && !inUse.has(goal.id) && !inUse.has(goal.parent ?? ""),
  );
  const bytes = pruned.reduce((sum, goal) => sum + sizeOfTree(goalDir(home, goal.id)), 0);
  if (!dryRun) remove(home, pruned);
  return { pruned, bytes, unreadable };
}

function isInUse(home: string, goal: Goal, abandoned: string[]): boolean {
  const dir = goalDir(home, goal.id);
  const isOpen = !isFinal(goal.status) && !abandoned.includes(goal.id);
  return isOpen || ownerOf(dir) !== undefined || holderOf(join(dir, "lock")) !== undefined;
}

/**
 * Each folder is renamed first, so that an interrupted prune leaves no partial goal. The next prune finishes the job.
 */
function remove(home: string, goals: Goal[]): void {
  const folder = goalsDir(home);
  try {
    for (const { id } of goals) renameSync(goalDir(home, id), join(folder, `${REMOVING}${id}-${Date.now()}`));
    for (const name of namesIn(folder)) {
      if (name.startsWith(REMOVING)) rmSync(join(folder, name), { recursive: true, force: true, maxRetries: 3 });
    }
  } catch (error) {
    throw explainWriteFailure(error, folder);
  }
}

export function sizeOfTree(path: string): number {
  const stat = lstatSync(path, { throwIfNoEntry: false });
  if (!stat?.isDirectory()) return stat?.size ?? 0;
  return namesIn(path).reduce((sum, name) => sum + sizeOfTree(join(path, name)), 0);
}

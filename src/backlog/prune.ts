import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { namesIn } from "../store/files";
import { tryLock } from "../store/lock";
import { sizeOfTree } from "../store/prune";
import { removeCopy } from "../workspace/copies/pool";
import { Repo } from "../workspace/repo";
import { findRepository } from "../workspace/snapshots/repository";
import { Branch } from "./branch";
import { listedSchema } from "./events";
import { ItemGoals } from "./item-goals";
import { type BacklogJournal, backlogsOf } from "./journal";
import { isOver, standingOf } from "./nights";
import { isWanted } from "./schedule";

export interface PrunedBacklog {
  id: string;
  branch: string;
  root: string;
  bytes: number;
  goals: string[];
}

interface Pruning {
  olderThanMs: number;
  dryRun: boolean;
  env: NodeJS.ProcessEnv;
  onUnreadable(problem: string): void;
}

/** Removes the backlogs that are finished, with their copies. Branches are the person's, and stay. */
export async function pruneBacklogs(home: string, pruning: Pruning): Promise<PrunedBacklog[]> {
  const pruned: PrunedBacklog[] = [];
  for (const journal of backlogsOf(home, undefined, pruning.onUnreadable)) {
    if (journal.updatedAt > Date.now() - pruning.olderThanMs) continue;
    const attempt = tryLock(journal.lockPath);
    if ("holder" in attempt) continue;
    try {
      journal.refresh();
      const { id, branch, root, items } = journal.backlog;
      const finished = await finish(journal, pruning.env);
      if (finished === undefined) continue;
      const goals = [...items.values()].flatMap(({ work }) => work?.goalId ?? []);
      pruned.push({ id, branch, root, goals, bytes: sizeOfTree(journal.dir) });
      if (!pruning.dryRun) await remove(journal, finished.base);
    } finally {
      attempt.lock.release();
    }
  }
  return pruned;
}

/** The goals that the other backlogs still need: each holds an item's work until it lands, and its terms after that. */
export function goalsInBacklogs(home: string, pruned: readonly PrunedBacklog[]): string[] {
  return backlogsOf(home, undefined, () => {})
    .filter(({ backlog }) => !pruned.some(({ id }) => id === backlog.id))
    .flatMap(({ backlog }) => [...backlog.items.values()])
    .flatMap(({ work, doneEarlier }) => (work === null || doneEarlier ? [] : work.goalId));
}

/**
 * A backlog is finished once its branch is merged or deleted, no item is left to do, and no work is only in a copy.
 * Resolves then with where its branch is.
 */
async function finish(
  { backlog, home }: BacklogJournal,
  env: NodeJS.ProcessEnv,
): Promise<{ base: string } | undefined> {
  const goals = new ItemGoals(home);
  const isLeft = [...backlog.items.values()].some(
    (item) =>
      (isWanted(item) && !item.skipped) || item.queued || item.fault !== null || goals.of(item)?.status === "active",
  );
  if (isLeft) return undefined;
  const place = existsSync(backlog.root) ? await findRepository(backlog.root, env) : null;
  if (place === null) return { base: backlog.base };
  const branch = new Branch(new Repo(place, env), backlog.branch);
  const tip = await branch.find();
  const isEmpty = backlog.landed.length === 0 && tip === backlog.base;
  return isEmpty || isOver(await standingOf(backlog, branch)) ? { base: tip ?? backlog.base } : undefined;
}

/** Only which items were done is kept, so that a list with unticked boxes is not paid for again. */
async function remove(journal: BacklogJournal, base: string): Promise<void> {
  const { root, branch, items } = journal.backlog;
  const copies = join(journal.dir, "copies");
  for (const name of namesIn(copies)) await removeCopy(join(copies, name));
  const done = [...items.values()].filter((item) => (item.landed || item.doneEarlier) && item.origin === "list");
  journal.replaceWith(
    { type: "created", root, branch, base },
    { type: "pruned", done: done.map((item) => listedSchema.parse(item)) },
  );
  for (const name of namesIn(journal.dir)) {
    const path = join(journal.dir, name);
    if (path !== journal.path && path !== journal.lockPath) rmSync(path, { recursive: true, force: true });
  }
}

import { existsSync, readFileSync } from "node:fs";
import { rename, rm, rmdir } from "node:fs/promises";
import { join } from "node:path";
import type { Engine } from "../engine/engine";
import { messageOf } from "../goal/errors";
import type { EventOf } from "../goal/events";
import { currentSnapshot } from "../goal/goal";
import { isFinal } from "../goal/records";
import { ownGoal } from "../runner/host/ownership";
import { Children } from "../runner/surroundings";
import { namesIn } from "../store/files";
import { stateHome } from "../store/home";
import { Journal } from "../store/journal";
import { keepPatch, type Work } from "./kept-work";
import { copiesFolder, goalIdFile, workerFolder } from "./paths";

/** Cleans up after every worker that still has a copy, which happens when a run is killed. */
export async function cleanUpWorkers(parent: Engine): Promise<void> {
  await Promise.all(namesIn(copiesFolder(parent.record.dir)).map((name) => cleanUpWorker(parent, name)));
}

/**
 * Ends a stopped worker's leftover processes, records its spending, saves its changes as a patch, closes its goal and
 * removes its copy. It never rejects: if the changes cannot be saved, the copy is kept instead.
 */
export async function cleanUpWorker(parent: Engine, name: string): Promise<Work | null> {
  const { dir } = parent.record;
  const folder = workerFolder(dir, name);
  let work: Work | null = null;
  try {
    const idFile = goalIdFile(dir, name);
    if (existsSync(idFile)) work = await saveWork(parent, name, readFileSync(idFile, "utf8"));
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  } catch (error) {
    const aside = join(dir, `kept-${name}-${Date.now()}`);
    const place = await rename(folder, aside).then(
      () => aside,
      () => folder,
    );
    parent.record.warn(`${name} could not be cleared up, so its copy is kept in ${place}. ${messageOf(error)}`);
  }
  // This succeeds only for the last worker, when the folder is empty.
  await rmdir(copiesFolder(dir)).catch(() => {});
  return work;
}

/** Adds the cost of a worker's model call to the parent goal, unless it is there already. */
export function recordSpend({ record, goal }: Engine, spent: EventOf<"spent">, pass?: number): void {
  const { key, credits, tokens, source } = spent;
  if (goal.spend.spentKeys.has(key)) return;
  record.append({ type: "spent", key, credits, tokens, source: source === "inspector" ? source : "worker", pass });
}

async function saveWork(parent: Engine, name: string, id: string): Promise<Work> {
  const home = stateHome(parent.surroundings.env);
  const { engine, release } = await ownGoal(home, id, "none", { ...parent.surroundings, children: new Children() });
  try {
    const { goal, record, project, evidence } = engine;
    for (const event of Journal.open(home, id).readNew()) if (event.type === "spent") recordSpend(parent, event);
    let patch: string | null = null;
    if (goal.evidence.baseline !== null && existsSync(goal.cwd)) {
      if (!isFinal(goal.status)) await evidence.readFiles();
      // The patch ends at the audited snapshot, because a leftover process may have written files since.
      const end = goal.completion?.snapshot ?? currentSnapshot(goal) ?? (await project.snapshot());
      const changes = await project.patch(goal.evidence.baseline.snapshot, end, parent.goal.cwd);
      if (changes.length > 0) patch = keepPatch(parent, name, id, changes);
    }
    const work = { name, goal: structuredClone(goal), patch };
    const reason = `${goal.reason || "Its run was killed."} The worker has ended.`;
    if (!isFinal(goal.status)) record.append({ type: "stopped", outcome: "cancelled", reason });
    return work;
  } finally {
    release();
  }
}

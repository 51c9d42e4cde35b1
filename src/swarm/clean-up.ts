import { existsSync, readFileSync } from "node:fs";
import { rename, rmdir } from "node:fs/promises";
import { join } from "node:path";
import type { Agent } from "../agent/port";
import type { Engine } from "../engine/engine";
import { messageOf } from "../goal/errors";
import type { EventOf } from "../goal/events";
import { isFinal } from "../goal/records";
import { type KeptPatch, savePatch } from "../landing/kept-patches";
import { changeAsPatch } from "../landing/kept-work";
import { leftOutPlace, saveLeftOut } from "../landing/left-out-files";
import { ownGoal } from "../runner/host/ownership";
import { namesIn } from "../store/files";
import { stateHome } from "../store/home";
import { Journal } from "../store/journal";
import { removeCopy } from "../workspace/copies/pool";
import { findRepository } from "../workspace/snapshots/repository";
import { copiesFolder, goalIdFile, workerFolder } from "./paths";

/** Cleans up after every worker that still has a copy, which happens when a run is killed. */
export async function cleanUpWorkers(parent: Engine, agent: Agent): Promise<void> {
  await Promise.all(namesIn(copiesFolder(parent.record.dir)).map((name) => cleanUpWorker(parent, name, agent)));
}

/**
 * Ends a stopped worker's leftover processes, records its spending, saves its changes as a patch, closes its goal and
 * removes its copy. It never rejects: if the changes cannot be saved, the copy is kept instead.
 */
export async function cleanUpWorker(parent: Engine, name: string, agent: Agent): Promise<KeptPatch | null> {
  const { dir } = parent.record;
  const folder = workerFolder(dir, name);
  let work: KeptPatch | null = null;
  try {
    const idFile = goalIdFile(dir, name);
    if (existsSync(idFile)) work = await saveWork(parent, name, readFileSync(idFile, "utf8"), agent);
    await removeCopy(folder);
  } catch (error) {
    const aside = join(dir, `kept-${name}-${Date.now()}`);
    const place = await rename(folder, aside).then(
      () => aside,
      () => folder,
    );
    parent.display.warn(`${name} could not be cleared up, so its copy is kept in ${place}. ${messageOf(error)}`);
  }
  // This succeeds only for the last worker, when the folder is empty.
  await rmdir(copiesFolder(dir)).catch(() => {});
  return work;
}

/** Adds the cost of a worker's model call to the parent goal, unless it is there already. */
export function recordSpend(parent: Engine, spent: EventOf<"spent">, pass?: number): void {
  parent.spending.add({ ...spent, source: spent.source === "inspector" ? "inspector" : "worker", pass });
}

async function saveWork(parent: Engine, name: string, id: string, agent: Agent): Promise<KeptPatch> {
  const home = stateHome(parent.env);
  const { engine, release } = await ownGoal(id, agent.forCopy(parent.goal.cwd, parent.env));
  try {
    const { goal, evidence, env } = engine;
    for (const event of Journal.open(home, id).readNew()) if (event.type === "spent") recordSpend(parent, event);
    let patch: string | null = null;
    if (goal.evidence.baseline !== null && existsSync(goal.cwd)) {
      if (!isFinal(goal.status)) await evidence.readFiles();
      const changes = await changeAsPatch(goal, parent.goal.cwd, env);
      if (changes.length > 0) patch = savePatch(parent, name, id, changes);
      const leftOut = await saveLeftOut(goal, (await findRepository(parent.goal.cwd, env))?.prefix ?? "", env);
      if (leftOut !== undefined && goal.status === "complete")
        parent.display.warn(`${leftOut} ${leftOutPlace(goal, env) ?? ""}`.trim());
    }
    const work = { name, goal: structuredClone(goal), patch };
    engine.workers.close();
    return work;
  } finally {
    release();
  }
}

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
import { copiesFolder, deskOf, goalIdFile } from "./places";

/** Clears up after every worker that still has a copy, as a run that was killed leaves them. */
export async function retireAll(parent: Engine): Promise<void> {
  await Promise.all(namesIn(copiesFolder(parent.record.dir)).map((name) => retire(parent, name)));
}

/**
 * Clears up after a worker that no longer runs: ends what it left running, enters what it spent, keeps its changes as
 * a patch, closes its goal and removes its copy. Never rejects: a copy whose changes could not be kept is set aside.
 */
export async function retire(parent: Engine, name: string): Promise<Work | null> {
  const { dir } = parent.record;
  const desk = deskOf(dir, name);
  let work: Work | null = null;
  try {
    const idFile = goalIdFile(dir, name);
    if (existsSync(idFile)) work = await collect(parent, name, readFileSync(idFile, "utf8"));
    await rm(desk, { recursive: true, force: true, maxRetries: 5 });
  } catch (error) {
    const aside = join(dir, `kept-${name}-${Date.now()}`);
    const place = await rename(desk, aside).then(
      () => aside,
      () => desk,
    );
    parent.record.warn(`${name} could not be cleared up, so its copy is kept in ${place}. ${messageOf(error)}`);
  }
  // This fails, rightly, for all but the last worker to leave.
  await rmdir(copiesFolder(dir)).catch(() => {});
  return work;
}

/** Enters a worker's model call in the parent's ledger, once. */
export function charge({ record, goal }: Engine, spent: EventOf<"spent">, pass?: number): void {
  const { key, credits, tokens, source } = spent;
  if (goal.spend.spentKeys.has(key)) return;
  record.append({ type: "spent", key, credits, tokens, source: source === "inspector" ? source : "worker", pass });
}

async function collect(parent: Engine, name: string, id: string): Promise<Work> {
  const home = stateHome(parent.surroundings.env);
  const { engine, release } = await ownGoal(home, id, "none", { ...parent.surroundings, children: new Children() });
  try {
    const { goal, record, project, evidence } = engine;
    for (const event of Journal.open(home, id).readNew()) if (event.type === "spent") charge(parent, event);
    let patch: string | null = null;
    if (goal.evidence.baseline !== null && existsSync(goal.cwd)) {
      if (!isFinal(goal.status)) await evidence.readFiles();
      // What a worker's stray process wrote after the audit is no part of the audited work.
      const end = goal.completion?.snapshot ?? currentSnapshot(goal) ?? (await project.snapshot());
      const changes = await project.patch(goal.evidence.baseline.snapshot, end, parent.goal.cwd);
      if (changes.length > 0) patch = keepPatch(parent, name, id, changes);
    }
    const work = { name, goal: structuredClone(goal), patch };
    const reason = `${goal.reason || "Its run was killed."} The worker was retired.`;
    if (!isFinal(goal.status)) record.append({ type: "stopped", outcome: "cancelled", reason });
    return work;
  } finally {
    release();
  }
}

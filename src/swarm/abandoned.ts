import { existsSync } from "node:fs";
import type { Agent } from "../agent/port";
import { GoalError, messageOf } from "../goal/errors";
import { searchIndex } from "../store/goal-index";
import { goalDir, stateHome } from "../store/home";
import { ownerOf } from "../store/owner";
import { distanceFrom } from "../store/paths";
import { recoverFolder } from "../workspace/write-edits";
import { copiesFolder } from "./paths";

/** Undoes half-made changes and ends the workers that killed runs left in this folder. Returns any warnings. */
export async function clearAbandonedSwarms(cwd: string, agent: Agent): Promise<string[]> {
  const { env } = agent;
  const home = stateHome(env);
  const warnings: string[] = [];
  const distance = distanceFrom(cwd);
  for (const { id, cwd: root } of searchIndex(home, (entry) => distance(entry.cwd) !== undefined).entries) {
    try {
      recoverFolder(root, env);
    } catch (error) {
      warnings.push(messageOf(error));
    }
    const dir = goalDir(home, id);
    if (!existsSync(copiesFolder(dir)) || ownerOf(dir) !== undefined) continue;
    const [{ ownGoal }, { cleanUpWorkers }] = await Promise.all([
      import("../runner/host/ownership"),
      import("./clean-up"),
    ]);
    try {
      const { engine, release } = await ownGoal(id, agent.forCopy(root, env));
      await cleanUpWorkers(engine, agent).finally(release);
      warnings.push(...engine.record.live.warnings);
    } catch (error) {
      if (!(error instanceof GoalError)) throw error;
      warnings.push(`The workers of goal ${id} were not cleared up. ${error.message}`);
    }
  }
  return warnings;
}

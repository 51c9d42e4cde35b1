import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Engine } from "../engine/engine";
import { conclusion } from "../goal/audit";
import { GoalError } from "../goal/errors";
import type { Goal } from "../goal/goal";
import { makePrivateDir, namesIn, replaceFile } from "../store/files";
import { stateHome } from "../store/home";
import { readGoal } from "../store/lookup";

/** This is all that remains of a worker after its copy is removed. */
export interface KeptPatch {
  name: string;
  goal: Goal;
  /** This is the path of the patch file, or null if the worker changed nothing. */
  patch: string | null;
}

const LATEST = /\.latest$/;

/** Work has passed if its claim meets the audit, even when a limit stopped the worker before its goal was completed. */
export function hasPassed({ goal }: KeptPatch): boolean {
  return goal.status === "complete" || conclusion(goal)?.type === "completed";
}

export function savePatch({ record }: Engine, name: string, goalId: string, patch: Buffer): string {
  const { dir } = record;
  const path = patchFile(dir, name, goalId);
  makePrivateDir(patchesFolder(dir));
  replaceFile(path, (fd) => writeFileSync(fd, patch));
  replaceFile(latestFile(dir, name), goalId);
  return path;
}

/** Returns the latest work of each worker whose changes have not reached the person's folder. */
export function keptPatches({ record, env }: Engine): KeptPatch[] {
  const { dir } = record;
  return workersWithWork(dir).flatMap((name) => {
    try {
      const goal = readGoal(stateHome(env), readFileSync(latestFile(dir, name), "utf8"));
      const patch = patchFile(dir, name, goal.id);
      return existsSync(patch) ? [{ name, goal, patch }] : [];
    } catch (error) {
      // A worker cannot continue from a patch whose goal is unreadable. The file stays for the person.
      if (error instanceof GoalError) return [];
      throw error;
    }
  });
}

/** After a landing, new workers start from the folder, not from patches. A complete goal's patches are deleted. */
export function closeKeptPatches({ record, goal }: Engine): void {
  const { dir } = record;
  if (goal.status === "complete") rmSync(patchesFolder(dir), { recursive: true, force: true });
  else for (const name of workersWithWork(dir)) rmSync(latestFile(dir, name), { force: true });
}

function workersWithWork(dir: string): string[] {
  return namesIn(patchesFolder(dir))
    .filter((file) => LATEST.test(file))
    .map((file) => file.replace(LATEST, ""));
}

export function patchesFolder(dir: string): string {
  return join(dir, "patches");
}

function patchFile(dir: string, name: string, goalId: string): string {
  return join(patchesFolder(dir), `${name}-${goalId.slice(0, 8)}.patch`);
}

/** This file holds the id of the goal whose patch the worker continues from. */
function latestFile(dir: string, name: string): string {
  return join(patchesFolder(dir), `${name}.latest`);
}

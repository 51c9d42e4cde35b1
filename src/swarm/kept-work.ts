import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import type { Engine } from "../engine/engine";
import { GoalError } from "../goal/errors";
import type { Goal } from "../goal/goal";
import { makePrivateDir, namesIn, replaceFile } from "../store/files";
import { stateHome } from "../store/home";
import { readGoal } from "../store/lookup";
import { latestFile, patchesFolder, patchFile } from "./paths";

/** This is all that remains of a worker after its copy is removed. */
export interface Work {
  name: string;
  goal: Goal;
  /** This is the path of the patch file, or null if the worker changed nothing. */
  patch: string | null;
}

const LATEST = /\.latest$/;

/** Saves a worker's changes as a patch file, and returns its path. */
export function keepPatch({ record }: Engine, name: string, goalId: string, patch: Buffer): string {
  const { dir } = record;
  const path = patchFile(dir, name, goalId);
  makePrivateDir(patchesFolder(dir));
  replaceFile(path, (fd) => writeFileSync(fd, patch));
  replaceFile(latestFile(dir, name), goalId);
  return path;
}

/** Returns the latest work of each worker whose changes have not reached the person's folder. */
export function keptWork({ record, env }: Engine): Work[] {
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
export function closeKeptWork({ record, goal }: Engine): void {
  const { dir } = record;
  if (goal.status === "complete") rmSync(patchesFolder(dir), { recursive: true, force: true });
  else for (const name of workersWithWork(dir)) rmSync(latestFile(dir, name), { force: true });
}

function workersWithWork(dir: string): string[] {
  return namesIn(patchesFolder(dir))
    .filter((file) => LATEST.test(file))
    .map((file) => file.replace(LATEST, ""));
}

import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import type { Engine } from "../engine/engine";
import { GoalError } from "../goal/errors";
import type { Goal } from "../goal/goal";
import { makePrivateDir, namesIn, replaceFile } from "../store/files";
import { stateHome } from "../store/home";
import { readGoal } from "../store/lookup";
import { latestFile, patchesFolder, patchFile } from "./places";

/** What is left of a worker once its copy has gone. */
export interface Work {
  name: string;
  /** As it was when the worker stopped. */
  goal: Goal;
  /** The path of its changes; null if it made none. */
  patch: string | null;
}

const LATEST = /\.latest$/;

/** Saves a worker's changes, for landing, for its successor and for the person. Returns their path. */
export function keepPatch({ record }: Engine, name: string, goalId: string, patch: Buffer): string {
  const { dir } = record;
  const path = patchFile(dir, name, goalId);
  makePrivateDir(patchesFolder(dir));
  replaceFile(path, (fd) => writeFileSync(fd, patch));
  replaceFile(latestFile(dir, name), goalId);
  return path;
}

/** The latest work of each worker that was stopped with changes that never reached the folder. */
export function keptWork({ record, surroundings }: Engine): Work[] {
  const { dir } = record;
  return workersWithWork(dir).flatMap((name) => {
    try {
      const goal = readGoal(stateHome(surroundings.env), readFileSync(latestFile(dir, name), "utf8"));
      const patch = patchFile(dir, name, goal.id);
      return existsSync(patch) ? [{ name, goal, patch }] : [];
    } catch (error) {
      // Without its goal the patch cannot be gone on from, but it is still there for the person.
      if (error instanceof GoalError) return [];
      throw error;
    }
  });
}

/** Once one worker's changes are in the folder, the next workers start from those. A complete goal needs no patches. */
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

// In this file, `dir` is the private folder of the parent goal.
import { join } from "node:path";

export function copiesFolder(dir: string): string {
  return join(dir, "copies");
}

/** This folder holds the worker's copy and the id of its goal, until the worker is cleaned up. */
export function workerFolder(dir: string, name: string): string {
  return join(copiesFolder(dir), name);
}

export function copyFolder(dir: string, name: string): string {
  return join(workerFolder(dir, name), "files");
}

export function goalIdFile(dir: string, name: string): string {
  return join(workerFolder(dir, name), "goal-id");
}

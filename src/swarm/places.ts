// Where a swarm keeps its things, inside the folder of the goal that it works for.
import { basename, join } from "node:path";

export function copiesFolder(dir: string): string {
  return join(dir, "copies");
}

export function patchesFolder(dir: string): string {
  return join(dir, "patches");
}

/** Holds the worker's copy and the id of its goal, until it is retired. */
export function deskOf(dir: string, name: string): string {
  return join(copiesFolder(dir), name);
}

/** Named like the project, since some tools take a package's name from its folder. */
export function copyOf(dir: string, name: string, root: string): string {
  return join(deskOf(dir, name), "files", basename(root) || "project");
}

export function goalIdFile(dir: string, name: string): string {
  return join(deskOf(dir, name), "goal-id");
}

export function patchFile(dir: string, name: string, goalId: string): string {
  return join(patchesFolder(dir), `${name}-${goalId.slice(0, 8)}.patch`);
}

/** Names the goal whose patch the worker goes on from. */
export function latestFile(dir: string, name: string): string {
  return join(patchesFolder(dir), `${name}.latest`);
}

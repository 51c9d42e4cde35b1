import { existsSync } from "node:fs";
import { mkdir, readdir, realpath } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { GoalError } from "../../goal/errors";
import { diskPath } from "../file-names";
import { fields } from "../git";
import { stateInside } from "../snapshots/own-files";

import type { Store } from "../snapshots/store";

import type { Tree } from "../snapshots/trees";
import { copyEntry, copyIgnored, copyPackages, type Move } from "./copy-files";
import { cloneRepository, commitEverything } from "./own-repository";
import { copyOutsideEnvironment } from "./python-environment";

const FILES_AT_ONCE = 32;

/** Copies the project, with the ignored files that it needs to run. `tree` must be the latest snapshot. */
export async function copyProject(store: Store, tree: Tree, destination: string, signal?: AbortSignal): Promise<void> {
  const { root, env } = store.project;
  await mkdir(destination, { recursive: true, mode: 0o700 });
  if ((await readdir(destination)).length > 0) {
    throw new GoalError(`Cannot copy the project to ${destination}, which is not empty. Choose a new folder.`);
  }
  const move: Move = { from: root, to: await realpath(destination) };
  const repository = await store.repository();
  const cloned = repository?.prefix === "" && (await cloneRepository(move, env));

  const paths = [...tree.files.keys()];
  for (const folder of new Set(paths.map(dirname))) await mkdir(diskPath(move.to, folder), { recursive: true });
  for (let at = 0; at < paths.length; at += FILES_AT_ONCE) {
    signal?.throwIfAborted();
    await Promise.all(paths.slice(at, at + FILES_AT_ONCE).map((path) => copyEntry(move, path)));
    // Small files are copied without a pause, so this lets keys and hooks be answered.
    await setImmediate();
  }
  if (repository !== null && !cloned) await commitEverything(store, move.to);

  const others = await store.git(["ls-files", "-z", "--others", "--directory"], { index: join(store.path, "index") });
  const state = stateInside(store.project);
  for (const path of fields(others).filter((other) => !tree.files.has(other) && other !== state)) {
    signal?.throwIfAborted();
    await copyIgnored(move, path.replace(/\/$/, ""), store.project.dir);
  }
  await copyOutsideEnvironment(move, env);
  // A monorepo hoists its packages above the root.
  for (let folder = root; repository !== null && folder.length > repository.top.length; ) {
    folder = dirname(folder);
    const hoisted = join(folder, "node_modules");
    if (existsSync(hoisted)) await copyPackages(move, hoisted, join(move.to, "node_modules"));
  }
}

/** Copies the repo around the root into `folder`. Returns the path where the root's copy belongs. */
export async function copySurroundings(store: Store, folder: string): Promise<string> {
  const { project } = store;
  const repository = await store.repository();
  const from = repository?.top ?? project.root;
  const move = { from, to: join(folder, basename(from)) };
  let above = "";
  for (const step of repository?.prefix.split("/").slice(0, -1) ?? []) {
    for (const name of await readdir(join(from, above))) {
      if (name !== step && name !== "target") await copyIgnored(move, join(above, name), project.dir);
    }
    above = join(above, step);
  }
  return join(move.to, above);
}

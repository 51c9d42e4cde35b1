// Some ignored files define the checks: a runner's config, a check's script, a file under `--protect`. They may hold
// secrets, so only their hashes are kept.

import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { allOf } from "../../ecosystems/registry";
import type { FileChange } from "../../goal/evidence";
import { replaceFile } from "../../store/files";
import { isRunnerConfig } from "../file-kinds";
import { diskPath } from "../file-names";
import { fields } from "../git";
import type { PathTest } from "../globs";
import { readCheckWritten } from "./check-written";
import type { Store } from "./store";
import type { Tree } from "./trees";

const RECORD = "ignored-hashes.json";
/** Goals of 0.1.0 and 0.2.0 kept the text itself here. */
const TEXT_RECORD = "ignored-config.json";

/** Starts to watch the runners' ignored config files, unless that was done before. */
export async function watchIgnoredConfig(store: Store, index: string): Promise<void> {
  if (readHashes(store) === undefined) watch(store, await ignoredConfig(store, index));
}

/** Takes these files, as they are now, for the originals. */
export function watch(store: Store, paths: readonly string[]): void {
  const hashes = readHashes(store) ?? new Map<string, string>();
  for (const path of paths) {
    const hash = hashOnDisk(store, path);
    if (hash === undefined) hashes.delete(path);
    else hashes.set(path, hash);
  }
  writeHashes(store, hashes);
}

/** Takes some of the changed files, as they are now, for the originals. */
export async function acceptIgnoredChanges(store: Store, accepts: PathTest): Promise<void> {
  const paths = (await changedIgnoredFiles(store)).map(({ path }) => path).filter(accepts);
  if (paths.length > 0) watch(store, paths);
}

export async function changedIgnoredFiles(store: Store): Promise<FileChange[]> {
  const before = readHashes(store) ?? new Map<string, string>();
  const checkWritten = await readCheckWritten(store.project);
  const paths = new Set([...before.keys(), ...(await ignoredConfig(store, join(store.path, "index")))]);
  return [...paths].flatMap((path): FileChange[] => {
    const now = hashOnDisk(store, path);
    if (now === before.get(path) || checkWritten(path)) return [];
    return [{ path, change: now === undefined ? "deleted" : before.has(path) ? "modified" : "added" }];
  });
}

/** Adds the watched files as they are on disk, so that a check's command can be followed through them. */
export function withWatchedFiles(store: Store, tree: Tree): Tree {
  const watched = [...(readHashes(store) ?? [])].filter(([path]) => !tree.files.has(path));
  if (watched.length === 0) return tree;
  const files = new Map([...tree.files, ...watched.map(([path, blob]) => [path, { mode: "100644", blob }] as const)]);
  const isOnDisk = (path: string): boolean => files.has(path) && !tree.files.has(path);
  return {
    files,
    text: (path) =>
      isOnDisk(path) ? readFile(diskPath(store.project.root, path), "utf8").catch(() => null) : tree.text(path),
  };
}

function readHashes(store: Store): Map<string, string> | undefined {
  const read = (name: string): [string, string][] => JSON.parse(readFileSync(join(store.path, name), "utf8"));
  if (existsSync(join(store.path, TEXT_RECORD))) {
    writeHashes(store, new Map(read(TEXT_RECORD).map(([path, text]) => [path, hashOf(text)])));
    rmSync(join(store.path, TEXT_RECORD), { force: true });
  }
  return existsSync(join(store.path, RECORD)) ? new Map(read(RECORD)) : undefined;
}

function writeHashes(store: Store, hashes: ReadonlyMap<string, string>): void {
  replaceFile(join(store.path, RECORD), JSON.stringify([...hashes]));
}

function hashOnDisk({ project }: Store, path: string): string | undefined {
  const file = diskPath(project.root, path);
  return existsSync(file) && statSync(file).isFile() ? hashOf(readFileSync(file)) : undefined;
}

function hashOf(content: string | Buffer): string {
  return createHash("sha256").update(content).digest("hex");
}

async function ignoredConfig(store: Store, index: string): Promise<string[]> {
  // With no ignore rules and `--directory`, this lists all that the index lacks without walking into dependencies.
  const listed = fields(await store.git(["ls-files", "-z", "--others", "--directory"], { index }));
  const candidates = listed.flatMap((path) => (path.endsWith("/") ? configInside(path) : [path]));
  return candidates.filter((path) => isRunnerConfig(path) && !path.endsWith(".gitignore"));
}

function configInside(folder: string): string[] {
  return allOf("configInFolders").map((name) => folder + name);
}

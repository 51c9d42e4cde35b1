// A file that was ignored when the goal began is the person's. No snapshot holds it, whatever becomes of the ignore
// rules, so nothing that is made from snapshots can store, show, commit or delete it.
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { appendFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { decodeNames, diskPath, foldersAbove } from "../file-names";
import { fields } from "../git";
import type { PathTest } from "../globs";
import { statsOf } from "../items";
import type { Store } from "./store";

/** What the rules ignored at the start. */
const BY_RULES = "ignored-at-start";
/** What was added to that, such as the person's files in a copy that lacks their rules. */
const ADDED = "kept-out";
/** The files of a smaller folder are listed one by one, so that new work can be put there once its rule is gone. */
const MOST_FILES_LISTED = 1000;

export interface IgnoredAtStart {
  has: PathTest;
  /** Whether a rule of this folder ignored it. */
  hadRule: PathTest;
  /** Whether one of these files, or a folder of them, has been moved to this path. */
  wasMovedTo: PathTest;
}

/** Records what the rules ignore now, unless that was done before. `index` must hold the other files. */
export async function recordIgnoredAtStart(store: Store, index: string): Promise<void> {
  const { path: dir, project } = store;
  if (existsSync(join(dir, BY_RULES))) return;
  const status = ["status", "--porcelain", "-z", "--no-renames", "--ignored=matching", "--untracked-files=all"];
  const ignored = fields(await store.git([...store.caseOptions(), ...status], { index })).flatMap((line) =>
    line.startsWith("!! ") ? line.slice(3) : [],
  );
  const draft = join(dir, `${BY_RULES}-${randomUUID()}`);
  await writeFile(draft, recordsOf(project.root, ignored), { mode: 0o600 });
  await rename(draft, join(dir, BY_RULES));
}

/** Follows files that were ignored at the start to where they have been moved. */
export async function recordMoves(store: Store, paths: readonly string[]): Promise<void> {
  if (paths.length > 0) await appendFile(join(store.path, BY_RULES), recordsOf(store.project.root, paths));
}

/** Counts more files or folders as ignored at the start. No snapshot may hold them yet. */
export async function excludeForGood(store: Store, paths: readonly string[]): Promise<void> {
  if (paths.length === 0) return;
  await store.ready();
  await appendFile(join(store.path, ADDED), recordsOf(store.project.root, paths), { mode: 0o600 });
}

/** Undefined before the first snapshot. */
export function ignoredPaths({ path: dir }: Store): string[] | undefined {
  if (!existsSync(join(dir, BY_RULES))) return undefined;
  return [...new Set([BY_RULES, ADDED].flatMap((name) => readRecords(join(dir, name)).map(({ path }) => path)))];
}

export async function readIgnoredAtStart({ path: dir, project: { root } }: Store): Promise<IgnoredAtStart> {
  const [byRules, added] = [readRecords(join(dir, BY_RULES)), readRecords(join(dir, ADDED))];
  const records = [...byRules, ...added];
  const identities = new Set(records.map(({ identity }) => identity).filter(Boolean));
  return {
    has: testFor(records),
    hadRule: testFor(byRules),
    wasMovedTo: (path) =>
      identities.size > 0 && [...foldersAbove(path), path].some((each) => identities.has(identityOf(root, each))),
  };
}

/** A folder that counts as a whole has a closing slash. */
function testFor(records: readonly { path: string }[]): PathTest {
  const paths = new Set(records.map(({ path }) => path));
  return (path) => paths.has(path) || foldersAbove(path).some((folder) => paths.has(`${folder}/`));
}

function readRecords(file: string): { identity: string; path: string }[] {
  const records = existsSync(file) ? readFileSync(file, "utf8").split("\0").slice(0, -1) : [];
  return records.map((record) => ({
    identity: record.slice(0, record.indexOf(" ")),
    path: record.slice(record.indexOf(" ") + 1),
  }));
}

function recordsOf(root: string, paths: readonly string[]): string {
  return paths
    .map((path) => path.replace(/\/$/, ""))
    .flatMap((path) => (statsOf(root, path)?.isDirectory() ? (filesIn(root, path) ?? `${path}/`) : path))
    .map((path) => `${identityOf(root, path)} ${path}\0`)
    .join("");
}

/** Returns undefined for a folder that is too large to list, or cannot be read. */
function filesIn(root: string, top: string): string[] | undefined {
  const [folders, files]: [string[], string[]] = [[top], []];
  try {
    for (const folder of folders) {
      for (const entry of readdirSync(diskPath(root, folder), { withFileTypes: true, encoding: "buffer" }))
        (entry.isDirectory() ? folders : files).push(`${folder}/${decodeNames(entry.name)}`);
      if (folders.length + files.length > MOST_FILES_LISTED) return undefined;
    }
    return files;
  } catch {
    return undefined;
  }
}

/** It survives a move. A disk gives a deleted file's number to the next new file, so the time of birth is part of it. */
function identityOf(root: string, path: string): string {
  const stats = statsOf(root, path);
  return stats === undefined ? "" : `${stats.ino}:${stats.birthtimeMs || stats.mtimeMs}`;
}

import { existsSync } from "node:fs";
import { copyFile, link, open, rename, rm, stat, utimes } from "node:fs/promises";
import { join, posix } from "node:path";
import { setImmediate } from "node:timers/promises";
import { GoalError } from "../../goal/errors";
import type { SnapshotId } from "../../goal/evidence";
import { oneLine } from "../../goal/text";
import { fields, nulTerminated } from "../git";
import type { PathTest } from "../globs";
import { statsOf } from "../items";
import { ignoresCase, miscasedTest } from "../letter-case";
import { recoverFolder } from "../write-edits";
import { readCheckWritten } from "./check-written";
import { type IgnoredAtStart, readIgnoredAtStart, recordIgnoredAtStart, recordMoves } from "./ignored-at-start";
import { maskedEntries } from "./masked-files";
import { dropNewlyIgnored, recordFirstSnapshot } from "./newly-ignored";
import { stateInside } from "./own-files";
import { recordPrivateFiles } from "./private-files";
import { readSecrets, recordStartCommit } from "./project-secrets";
import { trackedFiles } from "./repository";
import { copyRepositoryIndex } from "./repository-index";
import type { Store } from "./store";
import { watchIgnoredConfig } from "./watched-ignored";

/** A larger file is hashed, but not copied. */
export const HUGE_FILE_BYTES = 16 * 1024 * 1024;
const EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";
// From this many files on, one pack is much faster to write than a loose object for each.
const PACK_FROM_FILES = 500;
const STATS_PER_TICK = 1000;

const lastTaken = new WeakMap<Store, { snapshot: SnapshotId; checksum: string }>();
const lastUncovered = new WeakMap<Store, string[]>();

interface LeftOut {
  has: PathTest;
  isOwn: PathTest;
  ignored: IgnoredAtStart;
}

/** These exceptions also hold for all later snapshots. */
export interface Exceptions {
  /** These files are left out, although earlier snapshots held them. */
  forget?: readonly string[];
}

/** Records the working files, after undoing any change to them that a killed process left half made. */
export async function takeSnapshot(store: Store, exceptions: Exceptions = {}): Promise<SnapshotId> {
  recoverFolder(store.project.root, store.project.env);
  try {
    return await store.withIndex((index) => hashFiles(store, index, exceptions, true));
  } catch {
    // A crash may have damaged the index, or a file may have vanished while git read it, so this tries once more.
    const readable = await store.tryGit(["ls-files", "--unmerged"], { index: join(store.path, "index") });
    if (!readable.ok) await rm(join(store.path, "index"), { force: true });
    return store.withIndex((index) => hashFiles(store, index, exceptions, false));
  }
}

/** The files that were ignored at the start, and that no rule ignored when this store took its latest snapshot. */
export function uncoveredFiles(store: Store): string[] {
  return lastUncovered.get(store) ?? [];
}

async function hashFiles(
  store: Store,
  index: string,
  { forget = [] }: Exceptions,
  mayCopyIndex: boolean,
): Promise<SnapshotId> {
  const shared = join(store.path, "index");
  const first = !existsSync(shared);
  const leftOut = await readLeftOut(store);
  const distrusted = first && mayCopyIndex ? await copyRepositoryIndex(store, index, leftOut.has) : undefined;
  const empty = first && distrusted === undefined;
  if (!first) await borrowIndex(shared, index);
  else if (empty) await rm(index, { force: true });
  const removed = [...forget, ...(distrusted ?? [])];
  if (removed.length > 0) {
    await store.git(["update-index", "--force-remove", "-z", "--stdin"], { index, input: nulTerminated(removed) });
  }
  const [modified, added, tracked] = await Promise.all([
    empty ? [] : store.git(["diff-files", "--name-only", "-z"], { index }).then(fields),
    listNew(store, index, leftOut),
    // A tracked file counts even where an ignore rule matches it.
    empty ? trackedFiles(store.project.root, store.project.env) : (distrusted ?? []),
  ]);
  await update(store, index, [...modified, ...added, ...tracked.filter((path) => !leftOut.has(path))]);
  await enterNestedRepos(store, index, added, leftOut);
  await dropOldSpellings(store, index, added);
  if (!first && [...modified, ...added].some((path) => posix.basename(path) === ".gitignore"))
    await dropNewlyIgnored(store, index);
  await recordIgnoredAtStart(store, index);
  const last = lastTaken.get(store);
  if (!first && last !== undefined && last.checksum === (await checksumOf(index))) return last.snapshot;

  const [snapshot] = await Promise.all([
    store.writeTree(index),
    first && watchIgnoredConfig(store, index),
    first && recordStartCommit(store),
  ]);
  if (first) readSecrets(store);
  if (first) await recordFirstSnapshot(store, snapshot);
  lastTaken.set(store, { snapshot, checksum: await checksumOf(index) });
  // The shared index is only a cache, so the last writer may win.
  await rename(index, shared);
  return snapshot;
}

/** An index ends with the hash of its content. */
async function checksumOf(index: string): Promise<string> {
  const file = await open(index);
  try {
    const { size } = await file.stat();
    return (await file.read(Buffer.alloc(20), 0, 20, size - 20)).buffer.toString("hex");
  } finally {
    await file.close();
  }
}

/** The index must keep its time: git rereads files that were written in the same second as it. */
async function borrowIndex(shared: string, index: string): Promise<void> {
  await link(shared, index).catch(async () => {
    const { atime, mtime } = await stat(shared);
    await copyFile(shared, index);
    await utimes(index, atime, mtime);
  });
}

async function readLeftOut(store: Store): Promise<LeftOut> {
  const { project } = store;
  const checkWritten = await readCheckWritten(project);
  const ignored = await readIgnoredAtStart(store);
  const own = [".goals/", stateInside(project) ?? []].flat();
  const isOwn = (path: string): boolean => own.some((folder) => path.startsWith(folder));
  return { ignored, isOwn, has: (path) => isOwn(path) || checkWritten(path) || ignored.has(path) };
}

async function listNew(store: Store, index: string, leftOut: LeftOut): Promise<string[]> {
  const output = await store.git(["ls-files", "-z", "--others", "--exclude-standard"], { index });
  const unignored = await unignoredInAnyCase(store, fields(output));
  const { hadRule, wasMovedTo } = leftOut.ignored;
  const listed = unignored.filter((path) => !leftOut.has(path));
  const moved = new Set(listed.filter(wasMovedTo));
  await recordMoves(store, [...moved]);
  lastUncovered.set(
    store,
    unignored.filter((path) => (hadRule(path) || moved.has(path)) && !leftOut.isOwn(path)),
  );
  return listed.filter((path) => !moved.has(path));
}

async function unignoredInAnyCase(store: Store, paths: string[]): Promise<string[]> {
  const options = store.caseOptions();
  if (options.length === 0 || paths.length === 0) return paths;
  const args = [...options, "--no-literal-pathspecs", "check-ignore", "--no-index", "-z", "--stdin"];
  const { stdout, stderr } = await store.tryGit(args, { input: nulTerminated(paths.map((path) => `./${path}`)) });
  // The exit code is a failure also when git ignores none of them.
  if (/^fatal:/m.test(stderr)) throw new GoalError(`Cannot read the ignore rules: git said "${oneLine(stderr, 300)}".`);
  const ignored = new Set(fields(stdout));
  return paths.filter((path) => !ignored.has(`./${path}`));
}

/** On a disk that ignores case, a file that was renamed from `A` to `a` still answers to `A`. */
async function dropOldSpellings(store: Store, index: string, added: readonly string[]): Promise<void> {
  const { root } = store.project;
  if (!added.some((path) => ignoresCase(root, path))) return;
  const fresh = new Set(added.map((path) => path.toLowerCase()));
  const twins = fields(await store.git(["ls-files", "-z"], { index })).filter((path) => fresh.has(path.toLowerCase()));
  const input = nulTerminated(twins.filter(miscasedTest(root)));
  if (input.length > 0) await store.git(["update-index", "--force-remove", "-z", "--stdin"], { index, input });
}

/** Git lists a submodule or nested repo as `folder/`, and walks into it once the index has an entry below it. */
async function enterNestedRepos(store: Store, index: string, listed: string[], leftOut: LeftOut): Promise<void> {
  const folders = listed.filter((path) => path.endsWith("/"));
  if (folders.length === 0) return;
  const markers = folders.map((folder) => `${folder}.goal-shell-marker`);
  const input = nulTerminated(markers.map((marker) => `100644 ${EMPTY_BLOB}\t${marker}`));
  await store.git(["update-index", "-z", "--index-info"], { index, input });
  const inside = (await listNew(store, index, leftOut)).filter((path) =>
    folders.some((folder) => path !== folder && path.startsWith(folder)),
  );
  for (const folder of folders) {
    const tracked = await trackedFiles(join(store.project.root, folder), store.project.env);
    for (const path of tracked) if (!leftOut.has(folder + path)) inside.push(folder + path);
  }
  await update(store, index, [...markers, ...inside]);
  await enterNestedRepos(store, index, inside, leftOut);
}

async function update(store: Store, index: string, paths: readonly string[]): Promise<void> {
  const groups = { gone: [] as string[], huge: [] as string[], plain: [] as string[], private: [] as string[] };
  const { root } = store.project;
  const isFolder = folderTest(root);
  let seen = 0;
  for (const path of new Set(paths)) {
    if (path.endsWith("/")) continue;
    const stats = isFolder(parentOf(path)) ? statsOf(root, path) : undefined;
    if (!stats?.isFile() && !stats?.isSymbolicLink()) groups.gone.push(path);
    else groups[stats.size > HUGE_FILE_BYTES ? "huge" : "plain"].push(path);
    if (stats?.isFile() && (stats.mode & 0o077) === 0) groups.private.push(path);
    if (++seen % STATS_PER_TICK === 0) await setImmediate();
  }
  recordPrivateFiles(store, groups.private);
  // The first snapshot holds the person's files as they are.
  const isFirst = !existsSync(join(store.path, "index"));
  const masked = await maskedEntries(store, index, isFirst ? [] : [...groups.plain, ...groups.huge]);
  const unmasked = (group: string[]): string[] => group.filter((path) => !masked.has(path));
  const add = ["update-index", "--add", "--remove", "--replace"];
  const packing = groups.plain.length >= PACK_FROM_FILES ? ["-c", "core.bigFileThreshold=1"] : [];
  for (const [args, group] of [
    [["update-index", "--force-remove"], groups.gone],
    [[...add, "--info-only"], unmasked(groups.huge)],
    [[...packing, ...add], unmasked(groups.plain)],
  ] as const) {
    if (group.length > 0) await store.git([...args, "-z", "--stdin"], { index, input: nulTerminated(group) });
  }
  const input = nulTerminated([...masked].map(([path, { mode, blob }]) => `${mode} ${blob}\t${path}`));
  if (masked.size > 0) await store.git(["update-index", "--replace", "-z", "--index-info"], { index, input });
}

/** The returned test rejects a path that leads through a link, because git refuses to add such files. */
function folderTest(root: string): PathTest {
  const known = new Map([["", true]]);
  return function isFolder(path): boolean {
    const answer = known.get(path) ?? (isFolder(parentOf(path)) && statsOf(root, path)?.isDirectory() === true);
    known.set(path, answer);
    return answer;
  };
}

function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

// Takes the person's checkout to another commit, as a fast-forward does, but with their uncommitted changes merged in.

import { existsSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { GoalError } from "../goal/errors";
import { nulTerminated, SUBMODULE_MODE } from "./git";
import { isReachable, statsOf } from "./items";
import { mergeTrees, withWorkTree } from "./merge-trees";
import type { Entries, Overlooked, Repo } from "./repo";
import { recoverFolder } from "./write-edits";
import { readFiles, type WantedFiles, writeFiles } from "./write-files";

export interface CheckoutPlan {
  /** The person's uncommitted, untracked or ignored files that stand in the way. With any, the rest is void. */
  conflicts: string[];
  files: { before: WantedFiles; after: WantedFiles };
  index: { before: Entries; after: Entries };
  overlooked: Overlooked;
}

/** Works out what must be written. `from` is HEAD. It stores no file that git does not track. */
export async function planCheckout(repo: Repo, from: string, to: string): Promise<CheckoutPlan> {
  const { top } = repo.place;
  // What an earlier try left half written would be taken for the person's changes.
  recoverFolder(top, repo.env);
  const [old, wanted, staged] = [await repo.committed(from), await repo.committed(to), await repo.staged()];
  const isFile = (path: string): boolean => isReachable(top, path) && statsOf(top, path)?.isDirectory() === false;
  const overlooked = await repo.overlooked();
  // A sparse checkout leaves these out of the folder.
  const absent = new Set(overlooked["--skip-worktree"].filter((path) => !isFile(path)));
  const isWritten = (path: string): boolean =>
    !absent.has(path) && old.get(path)?.mode !== SUBMODULE_MODE && wanted.get(path)?.mode !== SUBMODULE_MODE;
  const paths = (await repo.changes(from, to)).map(({ path }) => path).filter(isWritten);
  const seen = readFiles(top, paths);

  const tracked = paths.filter((path) => old.has(path) || staged.has(path));
  const working = await withWorkTree(repo, from, async ({ env: { GIT_INDEX_FILE = "" } }) => {
    const env = repo.elsewhere(top, GIT_INDEX_FILE);
    await repo.git(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], {
      env,
      input: nulTerminated(tracked),
    });
    return repo.line(["write-tree"], { env });
  });
  const [onDisk, inIndex] = [
    await merge(repo, from, working, to),
    await merge(repo, from, await stagedTree(repo, from), to),
  ];
  const written = (await repo.changes(working, onDisk.tree)).filter(({ path }) => isWritten(path));
  const after = await withWorkTree(repo, onDisk.tree, async (options) => {
    const present = written.filter(({ change }) => change !== "deleted").map(({ path }) => path);
    await repo.git(["checkout-index", "-z", "--stdin"], { ...options, input: nulTerminated(present) });
    return readFiles(
      options.cwd,
      written.map(({ path }) => path),
    );
  });
  const before: WantedFiles = new Map([
    ...readFiles(top, [...after.keys()]),
    ...[...seen].filter(([path]) => after.has(path)),
  ]);
  const inTheWay = written.filter(
    ({ path, change }) => change === "added" && isFile(path) && !isDeepStrictEqual(before.get(path), after.get(path)),
  );
  const restaged = (await repo.changes(inIndex.ours, inIndex.tree)).map(({ path }) => path);
  const entries = await repo.committed(inIndex.tree);
  const pick = (all: Entries): Entries => new Map(restaged.map((path) => [path, all.get(path)]));
  return {
    conflicts: [...new Set([...onDisk.conflicts, ...inIndex.conflicts, ...inTheWay.map(({ path }) => path)])],
    files: { before, after },
    index: { before: pick(staged), after: pick(entries) },
    overlooked,
  };
}

/**
 * Writes the files and the index, and then lets `moveHead` finish. If any of that fails, all of it is put back.
 * Resolves with the paths that were in the way, if that is why nothing was written.
 */
export async function moveCheckout(
  repo: Repo,
  plan: CheckoutPlan,
  env: NodeJS.ProcessEnv,
  moveHead: () => Promise<unknown>,
): Promise<string[]> {
  const { top } = repo.place;
  const { files, index, overlooked } = plan;
  const head = await repo.head();
  const stage = (entries: Entries): Promise<void> => repo.updateIndex(entries, head, overlooked);
  if (!isDeepStrictEqual(readFiles(top, [...files.before.keys()]), files.before))
    throw new GoalError("Nothing was changed: a file was saved at this very moment. Try again.");
  const result = writeFiles(top, env, files.after);
  if (!result.applied) return result.conflicts;
  let isStaged = false;
  try {
    await stage(index.after);
    isStaged = true;
    await moveHead();
    return [];
  } catch (error) {
    writeFiles(top, env, files.before);
    if (isStaged) await stage(index.before);
    throw error instanceof GoalError ? new GoalError(`Nothing was changed: ${error.message}`) : error;
  }
}

/** `ours` is HEAD's files with the person's changes. */
async function merge(
  repo: Repo,
  from: string,
  ours: string,
  to: string,
): Promise<{ ours: string; tree: string; conflicts: string[] }> {
  const isClean = ours === (await repo.resolve(`${from}^{tree}`));
  return {
    ours,
    ...(isClean ? { tree: to, conflicts: [] } : await mergeTrees(repo, { bases: [from], ours, theirs: to })),
  };
}

/** Git would write to the index as it made the tree, so it gets a copy. */
function stagedTree(repo: Repo, head: string): Promise<string> {
  return withWorkTree(repo, head, async ({ env: { GIT_INDEX_FILE = "" } }) => {
    const index = join(repo.place.gitDir, "index");
    if (existsSync(index)) await copyFile(index, GIT_INDEX_FILE);
    return repo.line(["write-tree"], { env: { GIT_INDEX_FILE } });
  });
}

import { mkdir, mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { GoalError } from "../goal/errors";
import type { SnapshotId } from "../goal/evidence";
import { oneLine } from "../goal/text";
import { nulTerminated } from "../workspace/git";
import type { Entries, Repo } from "../workspace/repo";
import type { Store } from "../workspace/snapshots/store";
import { blobSizes, readTree } from "../workspace/snapshots/trees";

export interface CommitContext {
  store: Store;
  repo: Repo;
  scratch: string;
}

/**
 * Stores files of a snapshot in the repo as `git add` would, with the repo's line ends and filters. Paths are from the
 * top of the repo. A file that was too large for the snapshot to keep is missing from the result.
 */
export async function importFiles(
  { store, repo, scratch }: CommitContext,
  snapshot: SnapshotId,
  paths: string[],
  attributesFrom: string = "HEAD",
): Promise<Entries> {
  const { prefix, gitDir } = repo.place;
  const { files } = await readTree(store, snapshot);
  const blobOf = (path: string): string | undefined => files.get(path.slice(prefix.length))?.blob;
  const sizes = await blobSizes(
    store,
    paths.map(blobOf).filter((blob) => blob !== undefined),
  );
  const kept = paths.filter((path) => sizes.has(blobOf(path) ?? ""));
  const imported: Entries = new Map(paths.filter((path) => !blobOf(path)).map((path) => [path, undefined]));
  if (kept.length === 0) return imported;

  const folder = await mkdtemp(join(scratch, "files-"));
  const cwd = join(folder, "tree");
  await mkdir(cwd);
  await store.withIndex(async (index) => {
    const input = nulTerminated(kept.map((path) => path.slice(prefix.length)));
    await store.git(["read-tree", snapshot], { index });
    await store.git(["checkout-index", `--prefix=${cwd}/${prefix}`, "-z", "--stdin"], { index, input });
  });
  // Git finds the repo's attributes in this index, as the folder holds only the files that are asked for.
  const options = { cwd, env: { GIT_DIR: gitDir, GIT_WORK_TREE: cwd, GIT_INDEX_FILE: join(folder, "index") } };
  await repo.git(["read-tree", attributesFrom], options);
  const adding = { cwd, env: { ...options.env, LANGUAGE: "en" }, input: nulTerminated(kept) };
  const { ok, stderr } = await repo.try(["update-index", "--add", "--replace", "-z", "--stdin"], adding);
  // Where a filter fails, git stores the file as it is, with any secret that the filter would have taken out.
  if (!ok || /^error: .*(external filter|subprocess)/m.test(stderr))
    throw new GoalError(`git could not store the changed files, and said "${oneLine(stderr, 300)}".`);
  const staged = await repo.staged(options);
  for (const path of kept) imported.set(path, staged.get(path));
  return imported;
}

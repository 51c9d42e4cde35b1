import { existsSync } from "node:fs";
import { join } from "node:path";
import { GoalError } from "../../goal/errors";
import type { SnapshotId } from "../../goal/evidence";
import { foldersAbove } from "../file-names";
import { fields, nulTerminated, SUBMODULE_MODE } from "../git";
import { withWorkTree } from "../merge-trees";
import { Repo } from "../repo";
import { findRepository } from "./repository";
import type { Store } from "./store";
import { readTree } from "./trees";

/**
 * Makes the snapshot that a checkout of `commit` would have. It starts from `working`, the snapshot of the folder, so
 * only the files that differ are read. The repo writes those, so that its line ends and filters apply.
 */
export async function snapshotOfCommit(
  store: Store,
  repo: Repo,
  commit: string,
  working: SnapshotId,
): Promise<SnapshotId> {
  const { files } = await readTree(store, working);
  return store.withIndex(async (index) => {
    await store.git(["read-tree", working], { index });
    await layOver({ store, index, held: [...files.keys()] }, repo, commit, "");
    return store.writeTree(index);
  });
}

interface Draft {
  store: Store;
  index: string;
  held: string[];
}

/** `folder` leads from the snapshot's root to a submodule, with a closing slash. */
async function layOver(draft: Draft, repo: Repo, commit: string, folder: string): Promise<void> {
  const { store, index, held } = draft;
  const { prefix, top } = repo.place;
  const all = await repo.committed(commit);
  const entries = new Map(
    [...all].flatMap(([path, entry]) =>
      path.startsWith(prefix) ? [[folder + path.slice(prefix.length), entry] as const] : [],
    ),
  );
  const isSubmodule = (path: string): boolean => entries.get(path)?.mode === SUBMODULE_MODE;
  const inRepo = (path: string): string => prefix + path.slice(folder.length);

  const extra = held.filter(
    (path) => path.startsWith(folder) && !entries.has(path) && !foldersAbove(path).some(isSubmodule),
  );
  await store.git(["update-index", "--force-remove", "-z", "--stdin"], { index, input: nulTerminated(extra) });

  const differing = new Set(fields(await repo.git(["diff-index", "--name-only", "--no-renames", "-z", commit, "--"])));
  const wanted = [...entries.keys()].filter(
    (path) => differing.has(inRepo(path)) && !isSubmodule(path) && !path.startsWith(".goals/"),
  );
  if (wanted.length > 0) {
    await withWorkTree(repo, commit, async (options) => {
      const input = nulTerminated(wanted.map(inRepo));
      await repo.git(["checkout-index", `--prefix=${folder}`, "-z", "--stdin"], { ...options, input });
      const place = ["-C", join(options.cwd, prefix), "--work-tree=."];
      await store.git([...place, "update-index", "--add", "--replace", "-z", "--stdin"], {
        index,
        input: nulTerminated(wanted),
      });
    });
  }

  for (const [path, entry] of [...entries].filter(([path]) => isSubmodule(path))) {
    const place =
      existsSync(join(top, inRepo(path), ".git")) && (await findRepository(join(top, inRepo(path)), repo.env));
    if (!place || entry === undefined) continue;
    const inner = new Repo(place, repo.env);
    if (!(await inner.try(["cat-file", "-e", entry.blob])).ok)
      throw new GoalError(
        `The submodule ${path} lacks the commit ${entry.blob.slice(0, 12)}. Run \`git fetch\` in it.`,
      );
    await layOver(draft, inner, entry.blob, `${path}/`);
  }
}

import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { GoalError } from "../goal/errors";
import { oneLine } from "../goal/text";
import { fields, nulTerminated } from "./git";
import type { Repo } from "./repo";

/** Each is the full name of a commit or a tree. */
export interface Sides {
  /** Two branches may have several merge bases. */
  bases: readonly string[];
  ours: string;
  theirs: string;
}

/** The conflict markers of our merges bear these names, which tells them from any that a file holds on purpose. */
export const SIDE_NAMES = { ours: "already-landed", theirs: "work-to-land" } as const;

/**
 * Merges in the person's repo, so that its filters and merge drivers apply, but adds only objects to it. In the tree,
 * the files that conflict hold markers. (`git merge-tree` can do this only from git 2.40.)
 */
export function mergeTrees(repo: Repo, { bases, ours, theirs }: Sides): Promise<{ tree: string; conflicts: string[] }> {
  return withWorkTree(repo, ours, async (options) => {
    const changed = await repo.changes(ours, theirs);
    const existing = changed.filter(({ change }) => change !== "added").map(({ path }) => path);
    await repo.git(["checkout-index", "--index", "-z", "--stdin"], { ...options, input: nulTerminated(existing) });
    const env = { ...options.env, [`GITHEAD_${ours}`]: SIDE_NAMES.ours, [`GITHEAD_${theirs}`]: SIDE_NAMES.theirs };
    const { ok, stderr } = await repo.try(["merge-recursive", ...bases, "--", ours, theirs], { ...options, env });
    const unmerged = ok ? [] : fields(await repo.git(["ls-files", "--unmerged", "-z"], options));
    const conflicts = [...new Set(unmerged.map((entry) => entry.slice(entry.indexOf("\t") + 1)))];
    if (!ok && conflicts.length === 0) throw new GoalError(`git could not merge the work: ${oneLine(stderr, 300)}`);
    if (!ok) {
      await repo.git(["update-index", "--force-remove", "-z", "--stdin"], {
        ...options,
        input: nulTerminated(conflicts),
      });
      await repo.git(["add", "--force", "--ignore-removal", "."], options);
    }
    return { tree: await repo.line(["write-tree"], options), conflicts };
  });
}

export async function mergeCommits(
  repo: Repo,
  ours: string,
  theirs: string,
): Promise<{ tree: string; conflicts: string[] }> {
  const bases = (await repo.try(["merge-base", "--all", ours, theirs])).stdout.toString().split("\n").filter(Boolean);
  if (bases.length === 0) throw new GoalError("The two branches have no commit in common, so they cannot be merged.");
  return mergeTrees(repo, { bases, ours, theirs });
}

/** Calls `work` with the options under which the repo has an empty folder as its work tree, and `tree` as its index. */
export async function withWorkTree<Result>(
  repo: Repo,
  tree: string,
  work: (options: { cwd: string; env: NodeJS.ProcessEnv }) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), "goal-shell-merge-"));
  try {
    const cwd = join(folder, "files");
    await mkdir(cwd);
    const options = { cwd, env: repo.elsewhere(cwd, join(folder, "index")) };
    await repo.git(["read-tree", tree], options);
    return await work(options);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

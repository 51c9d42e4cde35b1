import { UsageError } from "../../../goal/errors";
import { oneLine } from "../../../goal/text";
import type { Repo } from "../../../workspace/repo";

/** Both are commits. `head` is null for the working files. */
export interface Range {
  base: string;
  head: string | null;
}

const USUAL_BRANCHES = ["main", "master", "trunk", "develop"];

/** As in a pull request, the change starts where the head left the base. */
export async function findRange(repo: Repo, refs: { base?: string; head?: string }): Promise<Range> {
  const head = refs.head === undefined ? null : await commitOf(repo, "--head", refs.head);
  const bases = refs.base === undefined ? await defaultBranchTips(repo) : [await commitOf(repo, "--base", refs.base)];
  const { ok, stdout } = await repo.try(["merge-base", head ?? "HEAD", ...bases]);
  if (ok) return { base: stdout.toString().trim(), head };
  throw new UsageError(
    `${refs.head ?? "HEAD"} has no commit in common with ${refs.base ?? "the default branch"}. If this is a shallow clone, run \`git fetch --unshallow\`.`,
  );
}

async function commitOf(repo: Repo, flag: string, ref: string): Promise<string> {
  const commit = await find(repo, ref);
  if (commit !== undefined) return commit;
  const remote = (await find(repo, `origin/${ref}`)) === undefined ? "" : ` Did you mean origin/${oneLine(ref, 80)}?`;
  throw new UsageError(`${flag} is "${oneLine(ref, 80)}", which is no branch, tag or commit in this clone.${remote}`);
}

/** The local branch and the remote one may each be ahead of the other. */
async function defaultBranchTips(repo: Repo): Promise<string[]> {
  const answer = async (...args: string[]): Promise<string> => (await repo.try(args)).stdout.toString().trim();
  const remote = (await answer("symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD")).replace(
    /^origin\//,
    "",
  );
  const names = [repo.env.GITHUB_BASE_REF, remote, ...USUAL_BRANCHES, await answer("config", "init.defaultBranch")];
  for (const name of names.filter(Boolean)) {
    const tips = await Promise.all([`refs/heads/${name}`, `refs/remotes/origin/${name}`].map((ref) => find(repo, ref)));
    if (tips.some(Boolean)) return tips.filter((tip) => tip !== undefined);
  }
  throw new UsageError(
    "This clone has no default branch to compare with. Give --base REF, such as --base HEAD for what is uncommitted.",
  );
}

async function find(repo: Repo, ref: string): Promise<string | undefined> {
  const { ok, stdout } = await repo.try(["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`]);
  const commit = stdout.toString().trim();
  return ok && /^[0-9a-f]+$/.test(commit) ? commit : undefined;
}

import { fields, PLAIN_DIFF } from "../workspace/git";
import type { Repo } from "../workspace/repo";

/**
 * Whether `head` has all the work of `tip`: by a merge, a rebase, a squash or cherry-picks, whatever was committed after
 * that. In doubt it says no, since the branch is then left as it is. A commit that names the same goal counts as a copy,
 * although it may have been amended, unless the changes must match `exactly`.
 */
export async function isMergedInto(repo: Repo, tip: string, head: string, { exactly = false } = {}): Promise<boolean> {
  const found = await repo.try(["merge-base", tip, head]);
  const fork = found.stdout.toString().trim();
  if (!found.ok || fork === tip) return found.ok;
  if (fork === head) return false;
  const [ours, theirs] = await Promise.all([marksOf(repo, `${fork}..${tip}`), marksOf(repo, `${fork}..${head}`)]);
  const known = new Set(theirs.flat().filter((mark) => !(exactly && mark.startsWith("goal "))));
  if (ours.length > 0 && ours.every((marks) => marks.some((mark) => known.has(mark)))) return true;
  const [[, squashed = ""] = []] = await patchIds(repo, ["diff-tree", "-r", fork, tip]);
  return known.has(squashed) || (await addsNothing(repo, tip, head));
}

/** For each commit, what a copy of it is known by: its change, and the goals that its message names. */
async function marksOf(repo: Repo, range: string): Promise<string[][]> {
  const changes = new Map(await patchIds(repo, ["log", "--no-merges", "--format=commit %H", range]));
  const messages = fields(
    await repo.git(["log", "--no-merges", "--no-show-signature", "-z", "--format=%H%n%B", range]),
  );
  return messages.map((message) =>
    [
      changes.get(message.slice(0, message.indexOf("\n"))) ?? [],
      [...message.matchAll(/^\s*Goal-Id: (\S+)/gm)].map(([, id]) => `goal ${id}`),
    ].flat(),
  );
}

/** Each commit with a hash of its change. The lines around a change are left out, since other work may have changed them. */
async function patchIds(repo: Repo, command: string[]): Promise<[commit: string, id: string][]> {
  const plain = ["--patch", "--unified=0", "--no-renames", ...PLAIN_DIFF];
  const input = await repo.git([...command, ...plain, "--full-index", "--src-prefix=a/", "--dst-prefix=b/", "--"]);
  const lines = await repo.line(["patch-id", "--stable"], { input });
  return [...lines.matchAll(/^(\S+) (\S+)$/gm)].map(([, id = "", commit = ""]) => [commit, id]);
}

/** This finds a squash that was committed together with other changes. It needs git 2.38. */
async function addsNothing(repo: Repo, tip: string, head: string): Promise<boolean> {
  const { ok, stdout } = await repo.try(["merge-tree", "--write-tree", head, tip]);
  return ok && stdout.toString().trim() === (await repo.line(["rev-parse", `${head}^{tree}`]));
}

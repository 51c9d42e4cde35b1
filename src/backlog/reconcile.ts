// The branch is the person's too. This brings the journal in line with what they have done to it with git.

import { existsSync } from "node:fs";
import { tryLock } from "../store/lock";
import { fields } from "../workspace/git";
import { mergeTrees } from "../workspace/merge-trees";
import { Repo } from "../workspace/repo";
import { findRepository } from "../workspace/snapshots/repository";
import { accountsFor, committedAs, type Item } from "./backlog";
import { Branch } from "./branch";
import type { BranchContext } from "./context";
import type { Landing } from "./events";
import type { BacklogJournal } from "./journal";
import { saveOnSideBranch } from "./kept-commit";
import { settleMerge } from "./merge-record";
import { isMergedInto } from "./merged";
import { branchLockIn } from "./paths";

/** The commits on the branch, oldest first, with their messages. */
type Log = Map<string, string>;

/** For a command that only reports. It leaves a landing that is under way alone. Resolves with what to tell the person. */
export async function lookAtBranch(journal: BacklogJournal, env: NodeJS.ProcessEnv): Promise<string[]> {
  const { root, branch } = journal.backlog;
  const place = existsSync(root) ? await findRepository(root, env) : null;
  if (place === null) return [];
  const context = { journal, branch: new Branch(new Repo(place, env), branch) };
  const attempt = tryLock(branchLockIn(journal.dir));
  if ("holder" in attempt) return [];
  try {
    const settled = await settleMerge(context);
    await reconcile(context);
    return settled === undefined ? [] : [settled];
  } finally {
    attempt.lock.release();
  }
}

/** Follows commits that were rebased or amended, and sets aside the items whose commits were removed or reverted. */
export async function reconcile(context: BranchContext): Promise<void> {
  const { journal, branch } = context;
  journal.refresh();
  const { backlog } = journal;
  const items = [...backlog.items.values()].filter((item) => committedAs(item) ?? item.takenOff);
  if (items.length === 0 || (await branch.find()) === undefined) return;
  const tip = await branch.tip();
  const latest = backlog.landed.at(-1)?.landing?.commit;
  if (accountsFor(backlog, tip)) return;

  const log = await readLog(branch.repo, backlog.base, tip);
  for (const item of items) {
    const landing = (committedAs(item) ?? item.takenOff) as Landing;
    const commit = findCommit(log, item, landing);
    if (item.takenOff !== null) {
      const back = { type: "landing", item: item.id, landing: { ...landing, commit: commit ?? "" } } as const;
      if (commit !== undefined && !isReverted(log, commit))
        journal.append(back, { type: "landed", item: item.id, credits: 0 });
    } else if (
      commit === undefined
        ? !(item.landed && (await isSquashedIn(context, landing, latest, tip)))
        : isReverted(log, commit)
    ) {
      const how = commit === undefined ? `is no longer on ${branch.name}` : `was reverted on ${branch.name}`;
      if (item.landed && (await branch.repo.resolve(`${landing.commit}^{commit}`)))
        await saveOnSideBranch(context, item, landing.commit);
      const failure = {
        reason: `It had landed, but its commit ${landing.commit.slice(0, 8)} ${how}.`,
        output: "",
        guards: [],
      };
      journal.append({ type: "taken-off", item: item.id, failure, goesBack: false });
    } else if (commit !== undefined && commit !== landing.commit)
      journal.append({ type: "recommitted", item: item.id, commit, basis: landing.basis });
  }
}

async function readLog(repo: Repo, base: string, tip: string): Promise<Log> {
  const output = await repo.git([
    "log",
    "-z",
    "--reverse",
    "--no-show-signature",
    "--format=%H %B",
    `${base}..${tip}`,
    "--",
  ]);
  return new Map(fields(output).map((entry) => [entry.slice(0, entry.indexOf(" ")), entry]));
}

/** A commit that names several goals is a squash, and no one item's. */
function findCommit(log: Log, { work }: Item, { commit, goalId = work?.goalId }: Landing): string | undefined {
  if (log.has(commit)) return commit;
  const isOwn = (message: string): boolean => message.match(/^Goal-Id: .*$/gm)?.join() === `Goal-Id: ${goalId}`;
  return [...log].findLast(([, message]) => isOwn(message))?.[0];
}

function isReverted(log: Log, commit: string): boolean {
  const reverts = new RegExp(`^This reverts commit ${commit}`, "m");
  return [...log].some(([other, message]) => reverts.test(message) && !isReverted(log, other));
}

/** Whether the branch still has the item's change, or all that had landed, in commits of the person's own. */
async function isSquashedIn(
  { branch: { repo } }: BranchContext,
  { commit }: Landing,
  latest: string | undefined,
  tip: string,
): Promise<boolean> {
  const [now, parent] = [await repo.resolve(`${tip}^{tree}`), await repo.resolve(`${commit}^`)];
  if (parent === undefined) return false;
  const { tree, conflicts } = await mergeTrees(repo, { bases: [parent], ours: tip, theirs: commit });
  return (tree === now && conflicts.length === 0) || (latest !== undefined && isMergedInto(repo, latest, tip));
}

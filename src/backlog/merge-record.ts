// A merge writes the files, then the index, then HEAD. Its record lets the next command settle one that was killed.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { deserialize, serialize } from "node:v8";
import { replaceFile } from "../store/files";
import { type CheckoutPlan, moveCheckout } from "../workspace/move-checkout";
import { type Entries, isSame, type Repo } from "../workspace/repo";
import { recoverFolder } from "../workspace/write-edits";
import { readFiles } from "../workspace/write-files";
import type { BranchContext } from "./context";
import { mergeRecordIn } from "./paths";

/** It takes the person's branch, whose full name is `ref`, to a commit that has the backlog's `tip`. */
interface Merge {
  ref: string;
  from: string;
  to: string;
  tip: string;
  plan: CheckoutPlan;
}

/** Moves the files, the index and HEAD, or none. Resolves with the paths that were in the way. The branch must be held. */
export async function makeMerge(context: BranchContext, merge: Merge): Promise<string[]> {
  const { repo } = context.branch;
  const record = mergeRecordIn(context.journal.dir);
  replaceFile(record, (fd) => writeFileSync(fd, serialize(merge)));
  try {
    const inTheWay = await moveCheckout(repo, merge.plan, repo.env, () => moveHead(context, merge));
    if (inTheWay.length === 0) await journalMerge(context, merge);
    return inTheWay;
  } finally {
    rmSync(record);
  }
}

/** Leaves all of a killed merge or none, and resolves with a sentence if there was one. The branch must be held. */
export async function settleMerge(context: BranchContext): Promise<string | undefined> {
  const record = mergeRecordIn(context.journal.dir);
  if (!existsSync(record)) return undefined;
  const ending = await settle(context, deserialize(readFileSync(record)));
  rmSync(record);
  return `A merge of ${context.branch.name} was cut off. ${ending}`;
}

async function settle(context: BranchContext, merge: Merge): Promise<string> {
  const { repo } = context.branch;
  const { ref, from, to, plan } = merge;
  if (!(await repo.isAncestor(to, ref))) {
    recoverFolder(repo.place.top, repo.env);
    const { before, after } = plan.files;
    const changing = [...after.keys()].filter((path) => !isDeepStrictEqual(before.get(path), after.get(path)));
    const unwritten = [...readFiles(repo.place.top, changing)].filter(([path, found]) =>
      isDeepStrictEqual(found, before.get(path)),
    );
    const isInPlace = (await repo.head()) === from && (await repo.branch()) === ref && !repo.operationUnderWay();
    if (unwritten.length === changing.length) {
      if (isInPlace) await restage(repo, merge, plan.index.after, plan.index.before);
      return "It changed nothing, so merge again.";
    }
    // The files are written all at once, so a part of them is the person's doing.
    if (unwritten.length > 0 || !isInPlace)
      return "You have used git on its files since, so they stay as they are. Look at `git status`, and merge again.";
    await restage(repo, merge, plan.index.before, plan.index.after);
    await moveHead(context, merge);
  }
  await journalMerge(context, merge);
  return "It is now complete.";
}

/** An entry that is no longer the `old` one was staged by the person since, and stays. */
async function restage(repo: Repo, { from, plan }: Merge, old: Entries, wanted: Entries): Promise<void> {
  const staged = await repo.staged();
  const due = [...wanted].filter(([path]) => isSame(staged.get(path), old.get(path)));
  if (due.length > 0) await repo.updateIndex(new Map(due), from, plan.overlooked);
}

async function moveHead({ branch }: BranchContext, { from, to }: Merge): Promise<void> {
  await branch.repo.git(["update-ref", "-m", `goalctl backlog merge ${branch.name}`, "HEAD", to, from]);
}

async function journalMerge({ journal, branch }: BranchContext, { ref, to, tip }: Merge): Promise<void> {
  const isOwn = ref === `refs/heads/${branch.name}`;
  if (isOwn) await branch.clearQueue();
  journal.append(isOwn ? { type: "caught-up" } : { type: "merged", commit: to, tip });
}

import { setTimeout as sleep } from "node:timers/promises";
import { makePrivateDir } from "../store/files";
import { tryLock } from "../store/lock";
import type { Context } from "./context";
import { settleMerge } from "./merge-record";
import { branchLockIn } from "./paths";
import { reconcile } from "./reconcile";
import { eventsOf, replay } from "./replay";

export interface Waiting {
  signal: AbortSignal;
  onProgress?(text: string): void;
}

const RETRY_MS = 50;

/** Does `work` as the only one, in any process, that may move the branch. The journal and the branch agree by then. */
export async function holdBranch<Result>(
  context: Context,
  waiting: Waiting,
  work: () => Promise<Result>,
): Promise<Result> {
  const { dir } = context.journal;
  makePrivateDir(dir);
  const path = branchLockIn(dir);
  let attempt = tryLock(path);
  if ("holder" in attempt) waiting.onProgress?.(`Waiting for process ${attempt.holder.pid}, which is landing an item.`);
  for (; "holder" in attempt; attempt = tryLock(path)) await sleep(RETRY_MS, undefined, { signal: waiting.signal });
  try {
    context.journal.refresh();
    const settled = await settleMerge(context);
    if (settled !== undefined) waiting.onProgress?.(settled);
    await catchUp(context, waiting);
    await reconcile(context);
    return await work();
  } finally {
    attempt.lock.release();
  }
}

/** Brings the commits that waited onto the branch, if that is free now, and on top of any that the person has added. */
async function catchUp(context: Context, waiting: Waiting): Promise<void> {
  const { journal, branch } = context;
  const { landed } = journal.backlog;
  const [queued, onto] = await Promise.all([branch.findQueued(), branch.find()]);
  if (onto === undefined) {
    if (queued === undefined) return;
    // Whoever deleted the branch could not see these commits, and git did not warn of them.
    await branch.move(undefined, queued);
    waiting.onProgress?.(`${branch.name} was deleted while finished items waited for it, so it is back, with them.`);
  } else if (queued !== undefined && (await branch.contains(queued, onto))) await branch.clearQueue();
  else if (queued !== undefined) {
    const first = landed.find((item) => item.queued)?.landing?.commit ?? queued;
    const before = landed.filter((item) => !item.queued);
    const isAhead = (await branch.contains(onto, queued)) && (await branch.contains(`${first}^`, onto));
    const moved = isAhead
      ? undefined
      : await replay(context, { after: `${first}^`, tip: queued, onto, before, ...waiting });
    const waits = await branch.move(queued, moved?.tip ?? queued);
    const events = moved === undefined ? [] : eventsOf(moved);
    if (events.length > 0) journal.append(...events);
    if (waits) return;
  }
  if (landed.some((item) => item.queued)) journal.append({ type: "caught-up" });
}

import { GoalError } from "../goal/errors";
import { shrinkSnapshots } from "../landing/kept-work";
import { land, type Refusal, refusal } from "../landing/land";
import { namesIn } from "../store/files";
import { type Item, landedBefore } from "./backlog";
import { Branch } from "./branch";
import { candidateOf } from "./candidate";
import { type Context, placeOf, siteOf } from "./context";
import type { Landing } from "./events";
import type { Waiting } from "./hold-branch";
import { eventsOf, replay } from "./replay";

/** Proves finished work where it is to stand, and moves the branch. Resolves with the reason if it cannot land. */
export async function putOnBranch(
  context: Context,
  item: Item,
  finished: Landing,
  credits: number,
  waiting: Waiting,
): Promise<Refusal | undefined> {
  const { branch, journal } = context;
  const tip = await branch.tip();
  const place = await placeOnBranch(context, item, tip);
  if ("reason" in place) return place;
  const before = landedBefore(item, journal.backlog);
  const site = siteOf(context, waiting.signal, [item]);
  waiting.onProgress?.(`Checking item ${item.key} on the files that it will land with.`);
  const made = await land(site, candidateOf(context, item, finished, before), place.onto, place.parents);
  if ("reason" in made) return made;
  const { commit, basis, audit } = made;
  const landing = { ...finished, commit, basis, proof: [...finished.proof, ...(audit === null ? [] : [audit])] };
  // The items after a new version of this one must pass its commands too.
  const later = place.replaces && {
    after: place.replaces,
    tip,
    onto: commit,
    before: [...before, { ...item, landing }],
  };
  const moved = later ? await replay(context, { ...later, ...waiting }) : undefined;
  journal.append({ type: "landing", item: item.id, landing });
  const queued = await branch.move(tip, moved?.tip ?? commit);
  journal.append({ type: "landed", item: item.id, credits, queued }, ...(moved ? eventsOf(moved) : []));
  await clearUp(context, item);
  return undefined;
}

/** Records a landing if the branch has its commit, and clears up after it. A killed run may have left either undone. */
export async function settleLanding(context: Context, item: Item): Promise<void> {
  const { branch, journal, goals } = context;
  const { landing } = item;
  if (landing === null) return;
  if (!item.landed) {
    if (!(await branch.contains(landing.commit))) return;
    const queued = (await branch.findQueued()) !== undefined;
    journal.append({ type: "landed", item: item.id, credits: goals.of(item)?.spend.credits ?? 0, queued });
  } else if (landing.changedDependencies || namesIn(placeOf(context, item).copy.root).length === 0) return;
  await clearUp(context, item);
}

/** An item goes at the end, in place of its commit that was sent back, or on both of the commits that it merges. */
async function placeOnBranch(
  { branch }: Context,
  { rejected, merges, work }: Item,
  tip: string,
): Promise<{ onto: string; parents?: string[]; replaces?: string } | Refusal> {
  if (merges !== undefined)
    return work?.mergedTip === tip
      ? { onto: merges, parents: [merges, tip] }
      : refusal(`${branch.name} has moved since the merge began.`);
  if (rejected === null) return { onto: tip };
  if (await branch.isCheckedOut())
    throw new GoalError(
      `${branch.name} is checked out, so its commit cannot be replaced. Switch to another branch, and run the backlog again.`,
    );
  const replaces = rejected.landing.commit;
  return { onto: await branch.repo.line(["rev-parse", `${replaces}^`]), replaces };
}

async function clearUp(context: Context, item: Item): Promise<void> {
  const { branch, goals } = context;
  const { landing, work, kept } = item;
  if (kept !== null) await new Branch(branch.repo, kept.branch).deleteIfAt(kept.commit);
  const goal = work && goals.byId(work.goalId);
  if (!goal) return;
  await shrinkSnapshots(branch.repo, goal);
  if (!landing?.changedDependencies) await placeOf(context, item).empty();
}

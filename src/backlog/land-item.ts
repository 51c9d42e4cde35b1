import { mkdir } from "node:fs/promises";
import { GoalError } from "../goal/errors";
import type { Goal } from "../goal/goal";
import { oneLine } from "../goal/text";
import { changeAsTree, type StoredChange, shrinkSnapshots } from "../landing/kept-work";
import { land, type Refusal, refusal } from "../landing/land";
import { saveLeftOut } from "../landing/left-out-files";
import { commandLine } from "../process/quoting";
import { namesIn } from "../store/files";
import { type Item, landedBefore } from "./backlog";
import { Branch } from "./branch";
import { candidateOf, describeFinished } from "./candidate";
import { type Context, placeOf, siteOf } from "./context";
import type { Assignment, Landing } from "./events";
import { textHash } from "./hash";
import type { Waiting } from "./hold-branch";
import { eventsOf, replay } from "./replay";
import { saveOnSideBranch } from "./side-branch";

const MOST_TIMES_SENT_BACK = 3;

/** Lands a complete item as one commit, or keeps its work and sends it back to its agent. The branch must be held. */
export async function landItem(context: Context, item: Item, goal: Goal, waiting: Waiting): Promise<void> {
  const { repo } = context.branch;
  // The folder may have been removed by hand, and the audited files are in the goal's snapshots.
  await mkdir(goal.cwd, { recursive: true });
  const change = await changeAsTree(repo, goal, placeOf(context, item).copy, item.work as Assignment);
  const leftOut = await saveLeftOut(goal, repo.place.prefix, context.agent.env);
  const finished = await describeFinished(context, item, goal, change);
  if (leftOut !== undefined) finished.caveats?.unshift(leftOut);
  let refused = objectionTo(item, change);
  try {
    refused ??= await putOnBranch(context, item, finished, goal.spend.credits, waiting);
  } finally {
    if (!item.landed) await saveOnSideBranch(context, item, finished.commit);
  }
  if (refused === undefined) return;
  const reason = [refused.reason, refused.guards.length > 0 && leftOut].filter(Boolean).join(" ");
  // Only the person can land a submodule's change, so the agent is not asked again until they say so.
  if (change.submodules.length > 0 && !item.retry)
    leaveToPerson(context, item, `${reason} ${submoduleSteps(context, item, change)}`);
  else if (item.timesSentBack >= MOST_TIMES_SENT_BACK)
    leaveToPerson(context, item, `${reason} It has gone back to its agent ${item.timesSentBack} times already.`);
  else
    context.journal.append({
      type: "sent-back",
      item: item.id,
      failure: { ...refused, reason },
      credits: goal.spend.credits,
    });
}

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

function objectionTo(item: Item, { submodules }: StoredChange): Refusal | undefined {
  if (item.terms?.text !== textHash(item)) return refusal("The item was edited after its work was finished.");
  if (submodules.length === 0) return undefined;
  const names = oneLine(submodules.map(({ path }) => path).join(", "), 300);
  return refusal(
    `The work changes the submodule ${names}, which is another repo, so no commit of this one can hold it.`,
  );
}

function submoduleSteps({ branch }: Context, { key }: Item, { submodules }: StoredChange): string {
  const apply = submodules
    .map(({ path, patch }) => `\`${commandLine(["git", "-C", path, "apply", patch])}\``)
    .join(" and ");
  return `To land it, run ${apply}, commit that in the submodule, and commit the submodule on ${branch.name}. Then \`goalctl backlog retry ${key}\` lands the rest.`;
}

function leaveToPerson({ journal }: Context, { id }: Item, reason: string): void {
  const cause = "landing-conflict";
  journal.append({ type: "not-landed", item: id, cause, fault: { cause, reason } });
}

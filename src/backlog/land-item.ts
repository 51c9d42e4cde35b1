import { mkdir } from "node:fs/promises";
import type { Goal } from "../goal/goal";
import { oneLine } from "../goal/text";
import { changeAsTree, type StoredChange } from "../landing/kept-work";
import { type Refusal, refusal } from "../landing/land";
import { saveLeftOut } from "../landing/left-out-files";
import { commandLine } from "../process/quoting";
import type { Item } from "./backlog";
import { describeFinished } from "./candidate";
import { type Context, placeOf } from "./context";
import type { Assignment } from "./events";
import { textHash } from "./hash";
import type { Waiting } from "./hold-branch";
import { saveOnSideBranch } from "./kept-commit";
import { putOnBranch } from "./put-on-branch";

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

import type { Goal } from "../goal/goal";
import { wholeSummary } from "../goal/story";
import { draftCommit } from "../landing/commit";
import { changeAsTree } from "../landing/kept-work";
import { saveLeftOut } from "../landing/left-out-files";
import { messageText } from "../landing/message";
import { firstSentence, LONGEST_TITLE, wordsWithin } from "../landing/subject";
import type { Item } from "./backlog";
import { Branch } from "./branch";
import { type Context, placeOf } from "./context";
import type { Assignment } from "./events";
import { slugOf } from "./paths";

/** Keeps a commit of the item's that is not on the backlog's branch. */
export async function saveOnSideBranch({ branch, journal }: Context, item: Item, commit: string): Promise<void> {
  const usual = `${branch.name}-kept/${slugOf(item.title)}-${item.id.slice(0, 4)}`;
  const known = new Branch(branch.repo, item.kept?.branch ?? usual);
  const tip = await known.find();
  // A side branch is the person's once they are on it or have added to it, and newer work then gets another.
  const isOurs = async (): Promise<boolean> =>
    (tip === item.kept?.commit || (await known.wasLastMovedByUs())) && !(await known.isCheckedOut());
  const isFree = tip === undefined || tip === commit || (await isOurs());
  const side = isFree ? known : new Branch(branch.repo, `${usual}-${commit.slice(0, 7)}`);
  const from = await side.find();
  if (from !== commit) await side.move(from, commit);
  journal.append({ type: "work-kept", item: item.id, commit, branch: side.name });
}

/** Keeps what the agent has done so far for a goal that is not complete. */
export async function saveUnfinished(context: Context, item: Item, goal: Goal): Promise<void> {
  const { repo } = context.branch;
  const work = item.work as Assignment;
  const { tree, paths } = await changeAsTree(repo, goal, placeOf(context, item).copy, work);
  await saveLeftOut(goal, repo.place.prefix, context.agent.env);
  if (paths.length === 0) return;
  const subject = wordsWithin(
    `Not landed: ${firstSentence(item.title, { form: "plain", capitalised: true })}`,
    LONGEST_TITLE,
  );
  const message = messageText({ subject, summary: wholeSummary(goal), trailers: {} });
  await saveOnSideBranch(context, item, await draftCommit(repo, { tree, parents: parentsOf(work), message }));
}

export function parentsOf({ base, mergedTip }: Assignment): string[] {
  return mergedTip === undefined ? [base] : [base, mergedTip];
}

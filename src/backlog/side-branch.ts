import type { Goal } from "../goal/goal";
import { wholeSummary } from "../goal/story";
import { draftCommit } from "../landing/commit";
import { changeAsTree } from "../landing/kept-work";
import { saveLeftOut } from "../landing/left-out-files";
import { messageText } from "../landing/message";
import { firstSentence, LONGEST_TITLE, wordsWithin } from "../landing/subject";
import type { Item } from "./backlog";
import { type Context, placeOf } from "./context";
import type { Assignment } from "./events";
import { saveOnSideBranch } from "./kept-commit";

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

// What a merge and a pull request share.
import { discoverCommitStyle } from "../checks/conventions";
import { GoalError } from "../goal/errors";
import { subjectOfTitle } from "../landing/subject";
import type { Item } from "./backlog";
import type { Context } from "./context";

/** The tip, unless it has nothing new or holds work that the person has turned down. */
export async function tipToHandOver({ journal, branch }: Context): Promise<string> {
  const { base, items } = journal.backlog;
  const tip = await branch.tip();
  if (tip === base) throw new GoalError(`Nothing has landed on ${branch.name}. \`goalctl backlog status\` says why.`);
  const { key } = [...items.values()].find(({ rejected }) => rejected !== null) ?? {};
  if (key === undefined) return tip;
  throw new GoalError(
    `You sent item ${key} back, and its old commit is still on ${branch.name}. Have it mended with \`goalctl backlog run\`, or take it off with \`goalctl backlog drop ${key}\`.`,
  );
}

export async function titleOfWhole({ journal, branch, agent }: Context, items: readonly Item[]): Promise<string> {
  const { root, brief } = journal.backlog;
  const style = await discoverCommitStyle(root, agent.env);
  const subject = subjectOfTitle(brief.objective ?? items[0]?.title ?? branch.name, style, null);
  return brief.objective === null && items.length > 1 ? `${subject}, and ${items.length - 1} more` : subject;
}

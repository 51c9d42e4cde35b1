// A night lasts from when the backlog's branch is made until it is merged or deleted. Totals and commits belong to it.
import { UsageError } from "../goal/errors";
import { listSome, plural } from "../goal/text";
import type { Backlog } from "./backlog";
import type { Branch } from "./branch";
import type { BacklogEvent } from "./events";
import { isMergedInto } from "./merged";
import { type GoalOf, isWanted } from "./schedule";

/**
 * How the backlog's branch stands to HEAD.
 * - `current`: it has all that HEAD has.
 * - `unused`: HEAD has moved on, and nothing has landed on it.
 * - `behind`: HEAD has moved on, and lacks what landed on it.
 */
export type Standing = "new" | "current" | "unused" | "behind" | "merged" | "deleted";

/** What the next run does about the branch before any item starts. */
export interface Start {
  standing: Standing;
  /** Set if the branch is made, or moved, to start from HEAD. */
  restart?: { event: BacklogEvent; from: string | undefined; to: string };
  notice?: string;
  warning?: string;
}

export function isOver(standing: Standing): boolean {
  return standing === "merged" || standing === "deleted";
}

export async function standingOf({ root, base, landed, pruned }: Backlog, branch: Branch): Promise<Standing> {
  const { repo, name } = branch;
  const [tip, head] = await Promise.all([branch.find(), repo.head()]);
  if (root === "" && tip !== undefined)
    throw new UsageError(`The branch ${name} exists, and is no backlog's. Name a new one with --branch.`);
  if (tip === undefined) return root === "" ? "new" : "deleted";
  // Somebody who has the branch checked out, or is detached at its end, is only looking at it.
  const isDetached = !(await repo.try(["symbolic-ref", "--quiet", "HEAD"])).ok;
  if ((await branch.isCheckedOut()) || (isDetached && head === tip)) return "current";
  if (pruned && tip === base) return "merged";
  if (landed.length === 0 && tip === base && head === tip) return "current";
  if (await isMergedInto(repo, tip, head)) return landed.length === 0 ? "unused" : "merged";
  return (await repo.isAncestor(head, tip)) ? "current" : "behind";
}

/** Nothing is written, so a dry run can ask too. */
export async function planStart(backlog: Backlog, branch: Branch, root: string, goalOf: GoalOf): Promise<Start> {
  const { name, repo } = branch;
  const standing = await standingOf(backlog, branch);
  if (standing === "current") return { standing };
  const [from, to] = await Promise.all([branch.find(), repo.head()]);
  if (standing === "behind") {
    // The item that does the merge sees all of HEAD.
    if ([...backlog.items.values()].some((item) => item.merges === to && isWanted(item) && !item.skipped))
      return { standing };
    const lacking = Number(await repo.line(["rev-list", "--count", `${from}..${to}`]));
    const warning = `${name} is not merged, and lacks ${plural(lacking, "commit")} of HEAD, which the items will not see. To work on today's code, stop, run \`goalctl backlog merge\` or delete the branch, and run the backlog again.`;
    return { standing, warning };
  }
  if (!isOver(standing))
    return { standing, restart: { event: { type: "created", root, branch: name, base: to }, from, to } };

  const spent = [...backlog.items.values()].map((item) => [item.id, goalOf(item)?.spend.credits ?? 0] as const);
  const spentBefore = Object.fromEntries(spent.filter(([, credits]) => credits > 0));
  const event: BacklogEvent = { type: "night-started", base: to, spentBefore };
  const notice = `${name} was ${standing}, so a new night starts from HEAD, with new totals.`;
  const warning = standing === "deleted" ? await lostWork(backlog, branch, to) : undefined;
  return { standing, restart: { event, from, to }, notice, warning };
}

async function lostWork({ landed }: Backlog, { name, repo }: Branch, head: string): Promise<string | undefined> {
  const latest = landed.at(-1)?.landing?.commit;
  if (latest === undefined || (await isMergedInto(repo, latest, head))) return undefined;
  const titles = listSome(landed.map(({ title }) => `"${title}"`));
  return `HEAD lacks what landed on ${name}: ${titles}. Those items count as done. \`git branch NAME ${latest.slice(0, 12)}\` brings their commits back, and \`goalctl backlog retry KEY\` has one done again.`;
}

// Whatever shows a backlog comes through here first, so that all agree with the branch and with each other.
import { existsSync } from "node:fs";
import { messageOf } from "../goal/errors";
import { gitEnvironment, tryGit } from "../workspace/git";
import { accountsFor, type Backlog, committedAs } from "./backlog";
import type { BacklogView } from "./board";
import { BacklogJournal } from "./journal";
import { mergeRecordIn } from "./paths";
import { readBoard } from "./requests";

export async function readCurrentBoard(journal: BacklogJournal, env: NodeJS.ProcessEnv): Promise<BacklogView> {
  const warnings = await followBranch(journal, env);
  const view = readBoard(journal);
  return { ...view, warnings: [...view.warnings, ...warnings] };
}

export async function settleMerges(home: string, ids: readonly string[], env: NodeJS.ProcessEnv): Promise<string[]> {
  return (await Promise.all(ids.map((id) => followBranch(new BacklogJournal(home, id), env)))).flat();
}

/** Journals what has been done to the branch with git, and settles a merge that was cut off. Resolves with warnings. */
export async function followBranch(journal: BacklogJournal, env: NodeJS.ProcessEnv): Promise<string[]> {
  try {
    journal.refresh();
    if (!existsSync(mergeRecordIn(journal.dir)) && !(await mayHaveMoved(journal.backlog, env))) return [];
    return await (await import("./reconcile")).lookAtBranch(journal, env);
  } catch (error) {
    return [`The branch could not be read. ${messageOf(error)}`];
  }
}

/** This takes one call of git at most, since `goalctl status` is polled. */
async function mayHaveMoved(backlog: Backlog, env: NodeJS.ProcessEnv): Promise<boolean> {
  const { root, branch, items } = backlog;
  if (![...items.values()].some((item) => committedAs(item) ?? item.takenOff) || !existsSync(root)) return false;
  const tip = await tryGit(["rev-parse", "--verify", "--quiet", `refs/heads/${branch}`], {
    cwd: root,
    env: gitEnvironment(env),
  });
  return tip.ok && !accountsFor(backlog, tip.stdout.toString().trim());
}

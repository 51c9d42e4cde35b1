import { Repo } from "../workspace/repo";
import { findRepository } from "../workspace/snapshots/repository";
import type { BacklogView } from "./board";
import { Branch } from "./branch";
import { readCurrentBoard } from "./follow-branch";
import { backlogsOf } from "./journal";
import { standingOf } from "./nights";

/** The folder's latest backlog, if it is running, has items that are not done, or has work that is not merged yet. */
export async function backlogLeftHere(
  home: string,
  cwd: string,
  env: NodeJS.ProcessEnv,
): Promise<{ root: string; view: BacklogView } | undefined> {
  const [journal] = backlogsOf(home, cwd);
  const place = journal && (await findRepository(journal.backlog.root, env));
  if (journal === undefined || !place) return undefined;
  const { backlog } = journal;
  const view = await readCurrentBoard(journal, env);
  const standing = await standingOf(backlog, new Branch(new Repo(place, env), backlog.branch));
  const awaitsMerge = backlog.landed.length > 0 && standing !== "merged";
  const isLeft = standing !== "deleted" && (view.outcome !== "achieved" || awaitsMerge);
  return isLeft ? { root: backlog.root, view } : undefined;
}

// Puts the branch's later commits on top of a new one, when an item before them is dropped or replaced.
import { GoalError } from "../goal/errors";
import { DEFAULT_SETTINGS } from "../goal/settings";
import { listSome, oneLine } from "../goal/text";
import { commitTree, messageOfCommit } from "../landing/commit";
import { applyCommit, land, type Refusal } from "../landing/land";
import { committedAs, type Item } from "./backlog";
import { candidateOf } from "./candidate";
import { type Context, siteOf } from "./context";
import type { BacklogEvent } from "./events";
import { saveOnSideBranch } from "./kept-commit";

export interface Replay {
  /** The commits that `tip` has and `after` lacks are made again on `onto`. */
  after: string;
  tip: string;
  onto: string;
  /** The landed items whose work `onto` holds. */
  before: readonly Item[];
  signal: AbortSignal;
  onProgress?(text: string): void;
}

export interface Replayed {
  tip: string;
  /** For the journal, once the branch has moved. */
  recommitted: BacklogEvent[];
  /** The items that cannot land there. Their work is on side branches. */
  refused: Map<Item, Refusal>;
}

/** Each item is proved again where it now stands. No branch moves, apart from side branches. */
export async function replay(
  context: Context,
  { after, tip, onto, signal, onProgress, ...given }: Replay,
): Promise<Replayed> {
  const { items } = context.journal.backlog;
  const owners = new Map([...items.values()].map((item) => [committedAs(item)?.commit, item]));
  const before = [...given.before];
  const result: Replayed = { tip: onto, recommitted: [], refused: new Map() };
  for (const commit of await commitsAfter(context, after, tip)) {
    const item = owners.get(commit);
    const landing = item && committedAs(item);
    if (item === undefined || landing === undefined) {
      result.tip = await replayPersons(context, commit, result.tip, signal);
      continue;
    }
    onProgress?.(`Retesting item ${item.key}: ${oneLine(item.title, 100)}`);
    const made = await land(siteOf(context, signal), candidateOf(context, item, landing, before), result.tip);
    if ("reason" in made) {
      if (item.landed) await saveOnSideBranch(context, item, commit);
      result.refused.set(item, made);
      continue;
    }
    result.tip = made.commit;
    result.recommitted.push({ type: "recommitted", item: item.id, commit: made.commit, basis: made.basis });
    before.push(item);
  }
  return result;
}

/** Rejects unless the item's commit can still be taken off the branch, or replaced there. */
export async function requireReplaceable(context: Context, { key }: Item, commit: string): Promise<void> {
  const { branch, journal } = context;
  const { repo, name } = branch;
  const { merged } = journal.backlog;
  const isOnOther = !["HEAD", `refs/heads/${name}`].includes(await repo.branch());
  if (
    (isOnOther && (await repo.isAncestor(commit, "HEAD"))) ||
    (merged !== null && (await repo.isAncestor(commit, merged.tip)))
  )
    throw new GoalError(
      `Item ${key} has been merged, so it is no longer the backlog's to change. Make the change a new goal or item.`,
    );
  if (!(await branch.contains(commit)))
    throw new GoalError(`Item ${key} has no commit of its own on ${name} any more. Add an item that makes the change.`);
  await commitsAfter(context, `${commit}^`, await branch.tip());
}

/** Oldest first. Rejects if they are not one line of commits. */
async function commitsAfter({ branch }: Context, after: string, tip: string): Promise<string[]> {
  const rows = (await branch.repo.line(["rev-list", "--reverse", "--parents", `${after}..${tip}`])).split("\n");
  const commits = rows.filter(Boolean).map((row) => row.split(" "));
  const [merge] = commits.find((row) => row.length > 2) ?? [];
  if (merge === undefined) return commits.map(([commit = ""]) => commit);
  throw new GoalError(
    `${branch.name} has the merge commit ${merge.slice(0, 8)}, so nothing before that can be taken out or replaced. Add an item that makes the change.`,
  );
}

/** A commit that the person added to the branch keeps its author and its message. */
async function replayPersons(
  { branch: { repo, name } }: Context,
  commit: string,
  onto: string,
  signal: AbortSignal,
): Promise<string> {
  const { tree, conflicts } = await applyCommit(repo, commit, onto);
  if (conflicts.length > 0) {
    throw new GoalError(
      `Nothing was changed: your commit ${commit.slice(0, 8)} on ${name} would conflict, in ${oneLine(listSome(conflicts), 300)}. Take it off the branch first.`,
    );
  }
  const author = await repo.line(["show", "--no-patch", "--no-show-signature", "--format=%an%n%ae%n%aI", commit]);
  const [GIT_AUTHOR_NAME, GIT_AUTHOR_EMAIL, GIT_AUTHOR_DATE] = author.split("\n");
  const env = { GIT_AUTHOR_NAME, GIT_AUTHOR_EMAIL, GIT_AUTHOR_DATE };
  const made = { tree, parents: [onto], message: await messageOfCommit(repo, commit), env };
  return commitTree(repo, made, { timeoutMs: DEFAULT_SETTINGS.checkTimeout, signal });
}

export function eventsOf({ recommitted, refused }: Replayed): BacklogEvent[] {
  const back = [...refused].map(
    ([{ id }, failure]): BacklogEvent => ({ type: "taken-off", item: id, failure, goesBack: true }),
  );
  return [...recommitted, ...back];
}

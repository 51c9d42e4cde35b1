import { GoalError } from "../goal/errors";
import { refusal } from "../landing/land";
import { committedAs, type Item, landedBefore } from "./backlog";
import type { Caller, Told } from "./caller";
import { type Context, openContext } from "./context";
import type { BacklogEvent } from "./events";
import { requireItem } from "./find-item";
import { holdBranch } from "./hold-branch";
import { saveOnSideBranch } from "./kept-commit";
import { replay, requireReplaceable } from "./replay";
import { isWanted } from "./schedule";

export interface Dropped extends Told {
  /** The keys of the items that cannot land without it. Those that had landed have left the branch too. */
  neededBy: string[];
}

/** Takes the item off the branch, with all that does not pass without it. All of their work stays on side branches. */
export async function dropItem(caller: Caller, key: string): Promise<Dropped> {
  const { journal, agent } = caller;
  const context = await openContext(journal, agent);
  const item = requireItem(journal.backlog, key);
  return holdBranch(context, caller, async () => {
    const commit = committedAs(item)?.commit;
    if (commit === undefined && !isWanted(item))
      throw new GoalError(`The list no longer asks for item ${item.key}, so there is nothing to drop.`);
    const { off, retested } =
      commit === undefined ? { off: [], retested: 0 } : await takeOff(context, item, commit, caller);
    journal.append({ type: "skipped", item: item.id, dropped: true });
    const held = [...journal.backlog.items.values()].filter(
      (each) => isWanted(each) && each.after.includes(item.id) && !off.includes(each),
    );
    const keptText = ({ kept }: Item): string => (kept === null ? "" : ` Its work is kept on ${kept.branch}.`);
    const text = [
      `Dropped item ${item.key}.${keptText(item)}`,
      ...off.map((each) => `Item ${each.key} left the branch too. ${each.failure?.reason}${keptText(each)}`),
      ...held.map((each) => `Item ${each.key} needs it, and will not run.`),
      ...(retested > 0
        ? [`${retested === 1 ? "1 later item passes" : `${retested} later items pass`} without it.`]
        : []),
      ...(off.length + held.length > 0 ? ["`goalctl backlog retry KEY` has an item's agent do without it."] : []),
    ];
    return { text: text.join("\n"), neededBy: [...off, ...held].map((each) => each.key) };
  });
}

async function takeOff(
  context: Context,
  item: Item,
  commit: string,
  caller: Caller,
): Promise<{ off: Item[]; retested: number }> {
  const { journal, branch } = context;
  const { backlog } = journal;
  await requireReplaceable(context, item, commit);
  const requireFree = async (): Promise<void> => {
    if (await branch.isCheckedOut())
      throw new GoalError(
        `${branch.name} is checked out, so no commit can be taken off it. Switch to another branch first.`,
      );
  };
  await requireFree();
  const [tip, onto] = [await branch.tip(), await branch.repo.line(["rev-parse", `${commit}^`])];
  const before = item.landed ? backlog.landed.slice(0, backlog.landed.indexOf(item)) : landedBefore(item, backlog);
  const { signal, onProgress } = caller;
  const moved = await replay(context, { after: commit, tip, onto, before, signal, onProgress });
  if (item.landed) await saveOnSideBranch(context, item, commit);
  await requireFree();
  await branch.move(tip, moved.tip);
  const setAside = ({ id }: Item, reason: string, output: string = ""): BacklogEvent => ({
    type: "taken-off",
    item: id,
    goesBack: false,
    failure: { ...refusal(reason), output },
  });
  const needs = [...moved.refused].map(([each, { reason, output }]) =>
    setAside(each, `It needs item ${item.key}, which was dropped. ${reason}`, output),
  );
  journal.append(setAside(item, "You dropped it."), ...moved.recommitted, ...needs);
  return { off: [...moved.refused.keys()], retested: moved.recommitted.length };
}

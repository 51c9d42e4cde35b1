import type { Item } from "./backlog";
import { Branch } from "./branch";
import type { BranchContext } from "./context";
import { slugOf } from "./paths";

/** Keeps a commit of the item's that is not on the backlog's branch. */
export async function saveOnSideBranch({ branch, journal }: BranchContext, item: Item, commit: string): Promise<void> {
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

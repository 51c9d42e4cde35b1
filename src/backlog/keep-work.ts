import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { GoalError } from "../goal/errors";
import type { Goal } from "../goal/goal";
import { listSome, oneLine } from "../goal/text";
import { importFiles } from "../landing/blobs";
import { namesIn } from "../store/files";
import { goalDir } from "../store/home";
import { nulTerminated } from "../workspace/git";
import { Store } from "../workspace/snapshots/store";
import { takeSnapshot } from "../workspace/snapshots/take-snapshot";
import { listChanges } from "../workspace/snapshots/trees";
import type { Item } from "./backlog";
import { Branch } from "./branch";
import { type Context, copyNamed } from "./context";
import type { Work } from "./events";
import { slugOf } from "./paths";

export interface Change {
  /** The item's base with its change, as a tree in the person's repo. */
  tree: string;
  paths: string[];
  /** Changed files inside submodules, which no commit of this repo can hold. */
  inSubmodules: string[];
}

/** Stores the goal's change in the person's repo. For a complete goal, these are the very files that were audited. */
export async function importChange(context: Context, item: Item, { base, start }: Work, goal: Goal): Promise<Change> {
  const { repo } = context.branch;
  const copy = copyNamed(context, item.id);
  const store = storeOf(context, goal);
  const end = goal.completion?.snapshot ?? (await takeSnapshot(store));
  const changed = (await listChanges(store, start, end)).map(({ path }) => repo.place.prefix + path);
  const scratch = await mkdtemp(join(copy.folder, "import-"));
  try {
    const env = { GIT_INDEX_FILE: join(scratch, "index") };
    await repo.git(["-c", "core.splitIndex=false", "read-tree", base], { env });
    const submodules = existsSync(join(copy.top, ".gitmodules"))
      ? [...(await repo.staged({ env }))].filter(([, entry]) => entry?.mode === "160000")
      : [];
    const inSubmodules = changed.filter((path) => submodules.some(([folder]) => path.startsWith(`${folder}/`)));
    const paths = changed.filter((path) => !inSubmodules.includes(path));
    const entries = await importFiles({ store, repo, scratch }, end, paths, base);
    await repo.stage(entries, base, { env });
    // A snapshot keeps only the hash of a very large file, so that is read from the copy.
    const large = paths.filter((path) => !entries.has(path));
    if (large.length > 0) {
      if (goal.completion !== null && (await takeSnapshot(store)) !== end)
        throw new GoalError(
          `The files in ${copy.top} changed after the audit, so ${listSome(large)} cannot be stored.`,
        );
      const input = nulTerminated(large);
      await repo.git(["update-index", "--add", "-z", "--stdin"], { env: { ...env, GIT_WORK_TREE: copy.top }, input });
    }
    return { tree: await repo.line(["write-tree"], { env }), paths, inSubmodules };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Puts work that has not landed on the item's side branch. Resolves with its commit. */
export async function keepWork(context: Context, item: Item, { base }: Work, { tree }: Change): Promise<string> {
  const { branch, journal } = context;
  const name = item.kept?.branch ?? `${branch.name}-kept/${slugOf(item.title)}-${item.id.slice(0, 4)}`;
  const side = new Branch(branch.repo, name);
  const commit = await side.commit(tree, base, `Not landed: ${oneLine(item.title, 60)}\n`);
  const tip = await side.find();
  // The side branch is the person's once they are on it or have added to it.
  const isOurs = tip === undefined || tip === item.kept?.commit || item.kept === null;
  if (isOurs && !(await side.isCheckedOut())) await side.move(tip, commit);
  journal.append({ type: "work-kept", item: item.id, commit, branch: name });
  return commit;
}

/** Keeps of a finished goal's snapshots only what the person's repo lacks. Its diff and receipt can still be read. */
export async function shrinkSnapshots(context: Context, goal: Goal): Promise<void> {
  const store = storeOf(context, goal);
  const objects = join(store.path, "objects");
  // Snapshots are named by SHA-1, and cannot borrow from a repo that uses longer names.
  if (!existsSync(join(store.path, "index")) || context.journal.backlog.base.length > 40) return;
  const { evidence, completion, history } = goal;
  const named = [evidence.baseline?.snapshot, evidence.files?.snapshot, completion?.snapshot];
  const snapshots = new Set([...named, ...history.flatMap(({ from, to }) => [from, to])].filter(Boolean));
  await mkdir(goal.cwd, { recursive: true });
  await mkdir(join(objects, "pack"), { recursive: true });
  await writeFile(join(objects, "info", "alternates"), `${join(context.branch.repo.place.commonDir, "objects")}\n`);
  const pack = ["pack-objects", "--revs", "--local", "--missing=allow-any", "--quiet", join(objects, "pack", "kept")];
  if (!(await store.tryGit(pack, { input: [...snapshots, ""].join("\n") })).ok) return;
  const loose = namesIn(objects).filter((name) => name.length === 2);
  const packs = namesIn(join(objects, "pack")).filter((name) => !name.startsWith("kept-"));
  for (const name of [...loose, ...packs.map((each) => join("pack", each)), "../index"])
    await rm(join(objects, name), { recursive: true, force: true });
}

function storeOf({ journal, agent }: Context, { id, cwd }: Goal): Store {
  return new Store({ root: cwd, dir: goalDir(journal.home, id), env: agent.env });
}

// Takes a goal's work out of its copy: as a patch, or as a tree in the person's repo.
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { GoalError } from "../goal/errors";
import type { SnapshotId } from "../goal/evidence";
import type { Goal } from "../goal/goal";
import { listSome } from "../goal/text";
import { namesIn } from "../store/files";
import { goalDir, stateHome } from "../store/home";
import type { Copy } from "../workspace/copies/copy";
import { nulTerminated } from "../workspace/git";
import type { Repo } from "../workspace/repo";
import { makePatch } from "../workspace/snapshots/patch";
import { Store } from "../workspace/snapshots/store";
import { takeSnapshot } from "../workspace/snapshots/take-snapshot";
import { listChanges } from "../workspace/snapshots/trees";
import { importFiles } from "./blobs";

/** Where work began. `start` is the snapshot of its copy while that still equalled the commit `base`. */
export interface Origin {
  base: string;
  start: SnapshotId;
}

export interface StoredChange {
  /** The base with the change. */
  tree: string;
  /** These are from the top of the repo. */
  paths: string[];
  /** No commit of this repo can hold a change inside a submodule, so each that changed gets a patch file. */
  submodules: { path: string; patch: string }[];
}

export function storeOf({ id, cwd }: Pick<Goal, "id" | "cwd">, env: NodeJS.ProcessEnv): Store {
  return new Store({ root: cwd, dir: goalDir(stateHome(env), id), env });
}

/** The goal's change since its baseline. `original` is the folder that was copied. */
export async function changeAsPatch(goal: Goal, original: string, env: NodeJS.ProcessEnv): Promise<Buffer> {
  const [store, start] = [storeOf(goal, env), goal.evidence.baseline?.snapshot];
  return start === undefined ? Buffer.alloc(0) : makePatch(store, start, await endOf(goal, store), original);
}

export async function changeAsTree(repo: Repo, goal: Goal, copy: Copy, { base, start }: Origin): Promise<StoredChange> {
  const store = storeOf(goal, repo.env);
  const { prefix } = repo.place;
  const end = await endOf(goal, store);
  const changed = (await listChanges(store, start, end)).map(({ path }) => prefix + path);
  const scratch = await mkdtemp(join(tmpdir(), "goal-shell-import-"));
  try {
    const env = repo.elsewhere(copy.top, join(scratch, "index"));
    await repo.git(["read-tree", base], { env });
    const links = [...(await repo.staged({ env }))].flatMap(([path, entry]) => (entry?.mode === "160000" ? path : []));
    const inner = links.filter((link) => changed.some((path) => path.startsWith(`${link}/`)));
    const paths = changed.filter((path) => !inner.some((link) => path.startsWith(`${link}/`)));
    const entries = await importFiles({ store, repo, scratch }, end, paths, base);
    await repo.stage(entries, base, { env });
    // A snapshot holds only the hash of a very large file, so that is read from the copy.
    const large = paths.filter((path) => !entries.has(path));
    if (large.length > 0) {
      if ((await takeSnapshot(store)) !== end)
        throw new GoalError(
          `The files in ${copy.top} changed after the audit, so ${listSome(large)} cannot be stored.`,
        );
      await repo.git(["update-index", "--add", "-z", "--stdin"], { env, input: nulTerminated(large) });
    }
    const submodules = inner.map((path, at) => ({ path, patch: join(store.project.dir, `submodule-${at + 1}.patch`) }));
    for (const { path, patch } of submodules) {
      const relative = `--relative=${path.slice(prefix.length)}/`;
      await writeFile(patch, await store.git(["diff-tree", "-r", "-p", "--binary", relative, start, end]));
    }
    return { tree: await repo.line(["write-tree"], { env }), paths, submodules };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Drops from a finished goal's snapshots all that the person's repo holds too. Its diff and receipt can still be read. */
export async function shrinkSnapshots(repo: Repo, goal: Goal): Promise<void> {
  const store = storeOf(goal, repo.env);
  const objects = join(store.path, "objects");
  // Snapshots are named by SHA-1, and cannot borrow from a repo that uses longer names.
  if (!existsSync(join(store.path, "index")) || (await repo.line(["rev-parse", "--show-object-format"])) !== "sha1")
    return;
  const { evidence, completion, history } = goal;
  const named = [evidence.baseline?.snapshot, evidence.files?.snapshot, completion?.snapshot];
  const snapshots = new Set([...named, ...history.flatMap(({ from, to }) => [from, to])].filter(Boolean));
  await mkdir(goal.cwd, { recursive: true });
  await mkdir(join(objects, "pack"), { recursive: true });
  await writeFile(join(objects, "info", "alternates"), `${join(repo.place.commonDir, "objects")}\n`);
  const pack = ["pack-objects", "--revs", "--local", "--missing=allow-any", "--quiet", join(objects, "pack", "kept")];
  if (!(await store.tryGit(pack, { input: [...snapshots, ""].join("\n") })).ok) return;
  const loose = namesIn(objects).filter((name) => name.length === 2);
  const packs = namesIn(join(objects, "pack")).filter((name) => !name.startsWith("kept-"));
  for (const name of [...loose, ...packs.map((each) => join("pack", each)), "../index"])
    await rm(join(objects, name), { recursive: true, force: true });
}

/** Complete work ends at the very files that were audited, whatever a leftover process has written since. */
async function endOf({ completion }: Goal, store: Store): Promise<SnapshotId> {
  return completion?.snapshot ?? takeSnapshot(store);
}

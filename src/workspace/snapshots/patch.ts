import { GoalError } from "../../goal/errors";
import type { SnapshotId } from "../../goal/evidence";
import { listSome, oneLine } from "../../goal/text";
import { type ApplyResult, applyChanges } from "../apply-changes";
import { fields } from "../git";
import type { Store } from "./store";
import { takeSnapshot } from "./take-snapshot";
import { listChanges, overlay, readTree, storeLargeFiles } from "./trees";

const CONFLICT =
  /^error: (?:patch failed: (.+):\d+|(.+): (?:patch does not apply|already exists in index|does not exist in index|wrong type)|unable to add cache entry for (.+))$/gm;

/** Makes an exact patch. `original` is a folder that may still hold the large files as they were in `from`. */
export async function makePatch(store: Store, from: SnapshotId, to: SnapshotId, original?: string): Promise<Buffer> {
  const changes = await listChanges(store, from, to);
  const lost = [
    ...(await storeLargeFiles(store, changes, "before", original)),
    ...(await storeLargeFiles(store, changes, "after")),
  ];
  if (lost.length > 0) {
    throw new GoalError(`The change to ${oneLine(listSome(lost))} is too large for a patch. Copy it by hand.`);
  }
  const target = await overlay(store, from, new Map(changes.map(({ path, after }) => [path, after])));
  return store.git(["diff-tree", "-r", "-p", "--binary", "--full-index", "--no-renames", from, target]);
}

/** Applies the patch to a snapshot of the files as they are now, then takes the folder to the result. */
export async function applyPatch(store: Store, patch: Buffer): Promise<ApplyResult> {
  if (patch.length === 0) return { applied: true };
  const from = await takeSnapshot(store);
  const { files } = await readTree(store, from);
  const touched = fields(await store.git(["apply", "--numstat", "-z"], { input: patch })).flatMap((line) => {
    const path = line.replace(/^\S+\t\S+\t/, "");
    const before = files.get(path);
    return before === undefined ? [] : [{ path, before }];
  });
  await storeLargeFiles(store, touched, "before");
  return store.withIndex(async (index) => {
    await store.git(["read-tree", from], { index });
    const { ok, stderr } = await store.tryGit(["apply", "--cached", "--whitespace=nowarn"], { index, input: patch });
    if (ok) return applyChanges(store, from, await store.writeTree(index));
    const conflicts = new Set([...stderr.matchAll(CONFLICT)].map((match) => match.slice(1).join("")));
    if (conflicts.size === 0) throw new GoalError(`The patch cannot be applied: ${oneLine(stderr, 300)}`);
    return { applied: false, conflicts: [...conflicts] };
  });
}

import { GoalError } from "../../goal/errors";
import type { SnapshotId } from "../../goal/evidence";
import { oneLine } from "../../goal/text";
import type { Store } from "./store";
import { blobSizes, listChanges, overlay } from "./trees";

export type PatchResult = { applied: true } | { applied: false; conflicts: string[] };

const CONFLICT =
  /^error: (?:patch failed: (.+):\d+|(.+): (?:patch does not apply|already exists in working directory|No such file or directory|wrong type))$/gm;

/** The exact change from one snapshot to another, binary files and modes included. */
export async function makePatch(store: Store, from: SnapshotId, to: SnapshotId): Promise<Buffer> {
  const changes = await listChanges(store, from, to);
  const kept = await blobSizes(
    store,
    changes.flatMap(({ before, after }) => [before.blob, after.blob]),
  );
  for (const { path, change, before, after } of changes) {
    // A huge file was only hashed; its new content is still on disk, its old content is not.
    const lostAfter = change !== "deleted" && !kept.has(after.blob) && (await keep(store, path)) !== after.blob;
    if (lostAfter || (change !== "added" && !kept.has(before.blob))) {
      throw new GoalError(`${path} changed and is too large to carry over. Copy it from ${store.project.root}.`);
    }
  }
  const target = await overlay(store, from, new Map(changes.map(({ path, after }) => [path, after])));
  return store.git(["diff-tree", "-r", "-p", "--binary", "--full-index", "--no-renames", from, target]);
}

/** Changes the working files only, and none of them unless all can be changed. */
export async function applyPatch(store: Store, patch: Buffer): Promise<PatchResult> {
  if (patch.length === 0) return { applied: true };
  const { ok, stderr } = await store.tryGit(["apply", "--whitespace=nowarn"], { input: patch });
  if (ok) return { applied: true };
  const conflicts = new Set([...stderr.matchAll(CONFLICT)].map(([, failed, other]) => failed ?? other ?? ""));
  if (conflicts.size === 0) throw new GoalError(`The patch cannot be applied: ${oneLine(stderr, 300)}`);
  return { applied: false, conflicts: [...conflicts] };
}

async function keep(store: Store, path: string): Promise<string> {
  return (await store.tryGit(["hash-object", "-w", "--no-filters", "--", path])).stdout.toString().trim();
}

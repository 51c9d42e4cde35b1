import { GoalError } from "../goal/errors";
import type { SnapshotId } from "../goal/evidence";
import { listSome, oneLine } from "../goal/text";
import { planEdits } from "./plan-edits";
import { privateFiles } from "./snapshots/private-files";
import type { Store } from "./snapshots/store";
import { listChanges, readBlobs, storeLargeFiles } from "./snapshots/trees";
import { recoverFolder, writeEdits } from "./write-edits";

export type ApplyResult = { applied: true } | { applied: false; conflicts: string[] };

/**
 * Takes the folder of `store` from one snapshot to another, wholly or not at all. Both snapshots are read from `source`,
 * whose own folder must exist. Paths that are the same in both are left alone, and a path that holds neither version is
 * a conflict. Any other failure is a `GoalError` that says what state the folder is in.
 */
export async function applyChanges(
  store: Store,
  from: SnapshotId,
  to: SnapshotId,
  source: Store = store,
): Promise<ApplyResult> {
  const { root, env } = store.project;
  recoverFolder(root, env);
  const changes = await listChanges(source, from, to);
  const lost = await storeLargeFiles(source, changes, "after");
  if (lost.length > 0) {
    throw new GoalError(
      `The wanted version of ${oneLine(listSome(lost))} was too large to keep, so no file was changed.`,
    );
  }
  // This lets a later call go back to `from`.
  await storeLargeFiles(store, changes, "before");
  const blobs = await readBlobs(
    source,
    changes.map(({ after }) => after.blob),
  );
  const { edits, conflicts } = planEdits(root, changes, blobs, privateFiles(store));
  if (conflicts.length > 0) return { applied: false, conflicts };
  writeEdits(root, env, edits);
  return { applied: true };
}

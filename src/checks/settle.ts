import type { SnapshotId } from "../goal/evidence";
import type { Settings } from "../goal/settings";
import { isBuildOutput, isExpectation, isRunnerConfig, isSource, isTestCase } from "../workspace/file-kinds";
import { matchGlobs } from "../workspace/globs";
import { readCheckWritten, recordCheckWritten, stampOf } from "../workspace/snapshots/check-written";
import { trackedFiles } from "../workspace/snapshots/repository";
import type { Store } from "../workspace/snapshots/store";
import { takeSnapshot } from "../workspace/snapshots/take-snapshot";
import { listChanges } from "../workspace/snapshots/trees";

export interface Settled {
  snapshot: SnapshotId;
  /** What changed during the round and is not a check's output. */
  moved: string[];
  /** The new files among those, with their stamps. The next round shows whether a check is what writes them. */
  suspects: Map<string, string>;
}

/** Leaves the files that the checks wrote out of the snapshot. `earlier` is how the round before ended. */
export async function settle(store: Store, settings: Settings, earlier: Settled): Promise<Settled> {
  const { root, env } = store.project;
  const after = await takeSnapshot(store);
  const changes = await listChanges(store, earlier.snapshot, after);
  const rewritten = [...earlier.suspects]
    .filter(([path, stamp]) => stampOf(root, path) !== stamp)
    .map(([path]) => path);
  if (changes.length + rewritten.length === 0) return { snapshot: after, moved: [], suspects: new Map() };

  const [tracked, chosen] = [new Set(await trackedFiles(root, env)), matchGlobs(settings.protect)];
  const known = await readCheckWritten(store.project);
  const again = new Set(earlier.moved);
  // A check writes its output on every run. A formatter, or a person who saves a file meanwhile, edits it only once.
  const written = changes.filter(
    ({ path, change }) => again.has(path) || known(path) || (change === "added" && !looksAuthored(path)),
  );
  const output = new Set(
    [...written.map(({ path }) => path), ...rewritten].filter(
      (path) => !tracked.has(path) && !chosen(path) && !definesChecks(path),
    ),
  );
  const moved = changes.filter(({ path }) => !output.has(path));
  const suspects = new Map(
    moved.filter(({ change }) => change === "added").map(({ path }) => [path, stampOf(root, path)]),
  );
  if (output.size === 0) return { snapshot: after, moved: moved.map(({ path }) => path), suspects };

  await recordCheckWritten(store.project, [...output]);
  const snapshot = await takeSnapshot(store, { forget: [...output] });
  const since = (await listChanges(store, after, snapshot)).filter(({ path }) => !output.has(path));
  return { snapshot, moved: [...new Set([...moved, ...since].map(({ path }) => path))], suspects };
}

function looksAuthored(path: string): boolean {
  return (isSource(path) || path.endsWith(".md")) && !isBuildOutput(path);
}

function definesChecks(path: string): boolean {
  return !isBuildOutput(path) && (isTestCase(path) || isExpectation(path) || isRunnerConfig(path));
}

import type { ApplyResult } from "./apply-changes";
import { ABSENT, blobOf } from "./git";
import { type Item, readItem } from "./items";
import { planEdits } from "./plan-edits";
import type { Change, Entry } from "./snapshots/trees";
import { recoverFolder, writeEdits } from "./write-edits";

/** What each path is to hold, with git's mode for it. Undefined removes the file. */
export type WantedFiles = ReadonlyMap<string, { content: Buffer; mode?: string } | undefined>;

/** Replaces files below `root`, all of them or none. A link is replaced, never followed. */
export function writeFiles(root: string, env: NodeJS.ProcessEnv, files: WantedFiles): ApplyResult {
  recoverFolder(root, env);
  const blobs = new Map<string, Buffer>();
  const changes = [...files].flatMap(([path, wanted]): Change[] => {
    const before = entryOf(readItem(root, path));
    const after = wanted === undefined ? ABSENT : { mode: wanted.mode ?? "100644", blob: blobOf(wanted.content) };
    if (wanted !== undefined) blobs.set(after.blob, wanted.content);
    if (before.blob === after.blob && before.mode === after.mode) return [];
    return [{ path, before, after, change: before === ABSENT ? "added" : after === ABSENT ? "deleted" : "modified" }];
  });
  const { edits, conflicts } = planEdits(root, changes, blobs);
  if (conflicts.length > 0) return { applied: false, conflicts };
  if (edits.length > 0) writeEdits(root, env, edits);
  return { applied: true };
}

/** Reads files in the form that `writeFiles` takes. */
export function readFiles(root: string, paths: readonly string[]): WantedFiles {
  return new Map(
    paths.map((path) => {
      const item = readItem(root, path);
      const entry = entryOf(item);
      return [path, item === undefined || entry === ABSENT ? undefined : { content: item.content, mode: entry.mode }];
    }),
  );
}

function entryOf(item: Item | undefined): Entry {
  if (item?.kind !== "file" && item?.kind !== "link") return ABSENT;
  const mode = item.kind === "link" ? "120000" : (item.mode ?? 0) & 0o100 ? "100755" : "100644";
  return { mode, blob: blobOf(item.content) };
}

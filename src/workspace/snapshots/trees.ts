import { readFile } from "node:fs/promises";
import { GoalError } from "../../goal/errors";
import type { FileChange, PersonEdit, SnapshotId } from "../../goal/evidence";
import { diskPath } from "../file-names";
import { fields, isAbsent, KINDS, nulTerminated } from "../git";
import { readCheckWritten } from "./check-written";
import type { Store } from "./store";

/** Both fields are all zeros where a snapshot has no such file. */
export interface Entry {
  mode: string;
  blob: string;
}

export interface Change extends FileChange {
  before: Entry;
  after: Entry;
}

export interface Tree {
  files: ReadonlyMap<string, Entry>;
  /** Returns null for a file that is missing, or was too large to keep. */
  text(path: string): Promise<string | null>;
}

export async function listChanges(store: Store, from: SnapshotId, to: SnapshotId): Promise<Change[]> {
  if (checked(from) === checked(to)) return [];
  const output = fields(await store.git(["diff-tree", "-r", "-z", "--no-renames", from, to]));
  const checkWritten = await readCheckWritten(store.project);
  const changes: Change[] = [];
  for (let at = 0; at < output.length; at += 2) {
    const [oldMode = "", mode = "", oldBlob = "", blob = "", status = ""] = (output[at] ?? "").slice(1).split(" ");
    const path = output[at + 1] ?? "";
    // An earlier snapshot may hold a file that was only later seen to be a check's output.
    if (status === "D" && checkWritten(path)) continue;
    const change = KINDS[status] ?? "modified";
    changes.push({ path, change, before: { mode: oldMode, blob: oldBlob }, after: { mode, blob } });
  }
  return changes;
}

export async function readTree(store: Store, snapshot: SnapshotId): Promise<Tree> {
  const files = new Map<string, Entry>();
  for (const line of fields(await store.git(["ls-tree", "-r", "-z", checked(snapshot)]))) {
    files.set(line.slice(53), { mode: line.slice(0, 6), blob: line.slice(12, 52) });
  }
  const texts = new Map<string, Promise<string | null>>();
  const read = async (entry: Entry | undefined): Promise<string | null> =>
    entry === undefined ? null : ((await readBlobs(store, [entry.blob])).get(entry.blob)?.toString() ?? null);
  return {
    files,
    text(path): Promise<string | null> {
      const text = texts.get(path) ?? read(files.get(path));
      texts.set(path, text);
      return text;
    },
  };
}

/** Blobs that the store lacks are missing from the result. */
export async function readBlobs(store: Pick<Store, "git">, blobs: readonly string[]): Promise<Map<string, Buffer>> {
  const found = new Map<string, Buffer>();
  if (blobs.length === 0) return found;
  const output = await store.git(["cat-file", "--batch"], { input: `${[...new Set(blobs)].join("\n")}\n` });
  for (let at = 0; at < output.length; ) {
    const start = output.indexOf("\n", at) + 1;
    const [blob = "", , size] = output.toString("latin1", at, start - 1).split(" ");
    if (size !== undefined) found.set(blob, output.subarray(start, start + Number(size)));
    at = size === undefined ? start : start + Number(size) + 1;
  }
  return found;
}

/** Blobs that the store lacks are missing from the result. */
export async function blobSizes(store: Store, blobs: readonly string[]): Promise<Map<string, number>> {
  if (blobs.length === 0) return new Map();
  const output = await store.git(["cat-file", "--batch-check"], { input: `${blobs.join("\n")}\n` });
  return new Map(
    [...output.toString().matchAll(/^(\w+) blob (\d+)$/gm)].map(([, blob = "", size]) => [blob, Number(size)]),
  );
}

/** A snapshot only hashes a large file. This stores those that `folder` still holds, and returns the paths of the rest. */
export async function storeLargeFiles<Side extends "before" | "after">(
  store: Store,
  changes: readonly Pick<Change, "path" | Side>[],
  side: Side,
  folder: string = store.project.root,
): Promise<string[]> {
  const files = changes.filter((change) => !isAbsent(change[side]));
  const kept = await blobSizes(
    store,
    files.map((file) => file[side].blob),
  );
  const lost: string[] = [];
  for (const file of files.filter((each) => !kept.has(each[side].blob))) {
    const input = await readFile(diskPath(folder, file.path)).catch(() => "");
    const blob = await store.git(["hash-object", "-w", "--stdin"], { input });
    if (blob.toString().trim() !== file[side].blob) lost.push(file.path);
  }
  return lost;
}

/** Makes a snapshot from `base` with some files replaced or removed. */
export async function overlay(store: Store, base: SnapshotId, files: ReadonlyMap<string, Entry>): Promise<SnapshotId> {
  if (files.size === 0) return base;
  return store.withIndex(async (index) => {
    const input = nulTerminated([...files].map(([path, { mode, blob }]) => `${mode} ${blob}\t${path}`));
    await store.git(["read-tree", checked(base)], { index });
    await store.git(["update-index", "--replace", "-z", "--index-info"], { index, input });
    return store.writeTree(index);
  });
}

/** Makes a snapshot from the baseline in which the files that the person edited are as they left them. */
export async function moveBaseline(
  store: Store,
  baseline: SnapshotId,
  edits: readonly PersonEdit[],
): Promise<SnapshotId> {
  let moved = baseline;
  for (const { snapshot, files } of edits) {
    const edited = new Set(files);
    const changes = (await listChanges(store, moved, snapshot)).filter(({ path }) => edited.has(path));
    moved = await overlay(store, moved, new Map(changes.map(({ path, after }) => [path, after])));
  }
  return moved;
}

function checked(snapshot: SnapshotId): SnapshotId {
  if (!/^[0-9a-f]{40}$/.test(snapshot))
    throw new GoalError(`"${snapshot}" is not one of this goal's saved copies of the files.`);
  return snapshot;
}

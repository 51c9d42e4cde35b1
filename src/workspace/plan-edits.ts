import { readdirSync } from "node:fs";
import { decodeNames, diskPath, foldersAbove } from "./file-names";
import { blobOf, isAbsent } from "./git";
import { type Edit, FOLDER, hasSameContent, type Item, isReachable, readItem, statsOf } from "./items";
import type { Change, Entry } from "./snapshots/trees";

const LINK = "120000";
const EXECUTABLE = "100755";

/** Works out every edit that the changes need, those to folders included, and the paths that are in their way. */
export function planEdits(
  root: string,
  changes: readonly Change[],
  blobs: ReadonlyMap<string, Buffer>,
  privateFiles: ReadonlySet<string> = new Set(),
): { edits: Edit[]; conflicts: string[] } {
  const edits = new Map<string, Edit>();
  const conflicts = new Set<string>();
  const plan = (path: string, after?: Item): void =>
    void edits.set(path, { path, before: readItem(root, path), after });
  const childrenOf = (folder: string): string[] =>
    readdirSync(diskPath(root, folder), "buffer").map((name) => `${folder}/${decodeNames(name)}`);

  const deleted = new Map(
    changes.filter(({ after }) => isAbsent(after)).map(({ path, before }) => [before.blob, path]),
  );
  for (const change of changes) {
    const before = readItem(root, change.path);
    const file = before?.kind === "folder" ? undefined : before;
    if (!holds(file, change.before) && !holds(file, change.after)) conflicts.add(change.path);
    // A file that was moved keeps its permissions.
    const origin = file ?? readItem(root, deleted.get(change.after.blob) ?? change.path);
    const ownerOnly = privateFiles.has(change.path) ? 0o600 : undefined;
    const after = itemAfter(change, blobs, origin?.kind === "file" ? origin.mode : ownerOnly);
    if (file !== undefined || after !== undefined) edits.set(change.path, { path: change.path, before, after });
  }

  const written = [...edits.values()].filter(({ after }) => after !== undefined);
  const needed = new Set(written.flatMap(({ path }) => foldersAbove(path)));
  for (const path of needed) {
    const kind = readItem(root, path)?.kind;
    if (kind === undefined || edits.has(path)) plan(path, FOLDER);
    else if (kind !== "folder") conflicts.add(path);
  }

  // A folder gives way to a file or a link only if all the files in it are deleted too.
  const replaced = written.filter(({ before }) => before?.kind === "folder").map(({ path }) => path);
  for (const folder of replaced) {
    for (const path of childrenOf(folder).filter((child) => !edits.has(child))) {
      plan(path);
      if (edits.get(path)?.before?.kind === "folder") replaced.push(path);
      else conflicts.add(path);
    }
  }

  // As in git, a folder goes with its last file.
  const isRemoved = (path: string): boolean => edits.has(path) && edits.get(path)?.after === undefined;
  for (const path of [...new Set([...edits.keys()].flatMap(foldersAbove))].sort().reverse()) {
    if (!needed.has(path) && !edits.has(path) && childrenOf(path).every(isRemoved)) plan(path);
  }

  // On a disk that ignores case, `a` can be made only if `A` goes.
  const removed = new Set([...edits.keys()].filter(isRemoved).map((path) => path.toLowerCase()));
  for (const { path, before, after } of edits.values()) {
    const isTaken = before === undefined && isReachable(root, path) && statsOf(root, path) !== undefined;
    if (after !== undefined && isTaken && !removed.has(path.toLowerCase())) conflicts.add(path);
  }

  // Hard links to one file cannot be given different contents.
  const linked = written.filter(({ before, after }) => before?.inode !== undefined && after?.kind === "file");
  for (const { path, before, after } of linked) {
    if (linked.some((other) => other.before?.inode === before?.inode && !hasSameContent(other.after, after)))
      conflicts.add(path);
  }
  return { edits: [...edits.values()].sort((a, b) => (a.path < b.path ? -1 : 1)), conflicts: [...conflicts].sort() };
}

function holds(item: Item | undefined, entry: Entry): boolean {
  if (item === undefined) return isAbsent(entry);
  return blobOf(item.content) === entry.blob && item.kind === (entry.mode === LINK ? "link" : "file");
}

/** A snapshot knows only whether a file is executable, so the other bits of `mode` stay as they are. */
function itemAfter({ before, after }: Change, blobs: ReadonlyMap<string, Buffer>, mode?: number): Item | undefined {
  const content = blobs.get(after.blob);
  if (content === undefined) return undefined;
  if (after.mode === LINK) return { kind: "link", content };
  const executable = after.mode === EXECUTABLE;
  if (mode === undefined || before.mode === after.mode) return { kind: "file", content, mode, executable };
  return { kind: "file", content, mode: executable ? mode | 0o100 | ((mode & 0o044) >> 2) : mode & ~0o111 };
}

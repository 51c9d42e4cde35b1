import { isLockFile } from "../../ecosystems/manifests";
import type { SnapshotId } from "../../goal/evidence";
import { listSome, plainText, plural } from "../../goal/text";
import { isAbsent } from "../git";
import type { PathTest } from "../globs";
import type { Store } from "./store";
import { blobSizes, type Change, listChanges } from "./trees";

const MAX_CHARACTERS = 200_000;
const MAX_FILE_CHARACTERS = 30_000;
const MAX_FILES = 200;
const MAX_FILE_BYTES = 1024 * 1024;
// This keeps a command line short enough for Windows.
const FILES_PER_CALL = 40;

/** Makes a diff of limited length for reading. Protected files come first, and lock files last. */
export async function readableDiff(store: Store, from: SnapshotId, to: SnapshotId, first: PathTest): Promise<string> {
  const changes = await listChanges(store, from, to);
  const rank = ({ path }: Change): number => (first(path) ? 0 : isLockFile(path) ? 2 : 1);
  const batches = [0, 1, 2].flatMap((wanted) => inBatches(changes.filter((change) => rank(change) === wanted)));
  const unshown: string[] = [];
  let text = "";
  let files = 0;
  for (const batch of batches) {
    if (text.length >= MAX_CHARACTERS || files >= MAX_FILES) {
      unshown.push(...batch.map(({ path }) => path));
      continue;
    }
    for (const section of await sectionsOf(store, from, to, batch)) {
      text += cut(section, Math.min(MAX_FILE_CHARACTERS, MAX_CHARACTERS - text.length));
    }
    files += batch.length;
  }
  const rest = unshown.length > 0 ? `… ${plural(unshown.length, "more file")}: ${listSome(unshown, 20)}\n` : "";
  return plainText(text + rest);
}

async function sectionsOf(store: Store, from: SnapshotId, to: SnapshotId, batch: Change[]): Promise<string[]> {
  const sides = ({ before, after }: Change): string[] =>
    [before, after].filter((entry) => !isAbsent(entry)).map(({ blob }) => blob);
  const sizes = await blobSizes(store, batch.flatMap(sides));
  const fits = (change: Change): boolean =>
    sides(change).every((blob) => (sizes.get(blob) ?? Infinity) <= MAX_FILE_BYTES);
  const paths = batch.filter(fits).map(({ path }) => path);
  const output = paths.length === 0 ? "" : await store.git(["diff-tree", "-r", "-p", "-M", from, to, "--", ...paths]);
  const large = batch
    .filter((change) => !fits(change))
    .map(({ path, change }) => `diff --git a/${path} b/${path}\nLarge file ${change}; not shown.\n`);
  return [...output.toString().split(/^(?=diff --git )/m), ...large];
}

function cut(section: string, room: number): string {
  if (section.length <= room || section === "") return section;
  const end = Math.max(section.indexOf("\n"), section.lastIndexOf("\n", room)) + 1;
  return `${section.slice(0, end)}… ${plural(section.slice(end).split("\n").length - 1, "more line")}\n`;
}

function inBatches(changes: Change[]): Change[][] {
  return Array.from({ length: Math.ceil(changes.length / FILES_PER_CALL) }, (_, at) =>
    changes.slice(at * FILES_PER_CALL, (at + 1) * FILES_PER_CALL),
  );
}

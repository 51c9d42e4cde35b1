// A snapshot has a mask wherever a file has gained one of the person's secrets. So no patch, commit or branch that is
// made from snapshots can hold one, whatever becomes of the goal.

import { createHash } from "node:crypto";
import { readFileSync, type Stats } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { isHarmless } from "../../config/secret-sources";
import type { SnapshotId } from "../../goal/evidence";
import { maskAll } from "../../goal/known-secrets";
import { listSome, oneLine } from "../../goal/text";
import { readCache, writeCache } from "../../store/files";
import { diskPath } from "../file-names";
import { statsOf } from "../items";
import { findLaterFiles, holds, readSecrets, type SpeltSecret, secretsHeld } from "./project-secrets";
import type { Store } from "./store";
import { type Entry, listChanges, readBlobs } from "./trees";

/** A later process may not know the values, so each masked file is recorded by the hash of its content. */
const LIST = "masked-files.json";
const LARGEST_BYTES = 256 * 1024 * 1024;
const FILES_PER_TICK = 100;

interface Masked {
  hash: string;
  blob: string;
  names: string[];
}

export interface FileWithSecrets {
  path: string;
  /** The secrets that the change put there. */
  added: string[];
  /** Whether either snapshot has a value itself, as it has where the person's file held one from the start. */
  isUnmasked: boolean;
}

/** What a snapshot must have in place of those of these working files that hold a secret which `index` lacks. */
export async function maskedEntries(store: Store, index: string, paths: string[]): Promise<Map<string, Entry>> {
  const entries = new Map<string, Entry>();
  if (paths.length === 0) return entries;
  await findLaterFiles(store);
  const [secrets, list] = [readSecrets(store), readList(store)];
  if (secrets.length + list.length === 0) return entries;
  for (const [at, path] of paths.entries()) {
    if (at % FILES_PER_TICK === FILES_PER_TICK - 1) await setImmediate();
    const stats = statsOf(store.project.root, path);
    if (!stats?.isFile() || stats.size > LARGEST_BYTES) continue;
    const content = readIfPossible(store, path);
    const hash = list.length > 0 && hashOf(content);
    const masked = list.find((each) => each.hash === hash) ?? (await mask(store, index, path, content, secrets));
    if (masked !== undefined) entries.set(path, { mode: modeOf(stats), blob: masked.blob });
  }
  return entries;
}

/** The changed files that have to do with a secret. */
export async function filesWithSecrets(store: Store, from: SnapshotId, to: SnapshotId): Promise<FileWithSecrets[]> {
  const [secrets, list] = [readSecrets(store), readList(store)];
  if (secrets.length + list.length === 0) return [];
  const changes = await listChanges(store, from, to);
  const blobs = await readBlobs(
    store,
    changes.flatMap(({ before, after }) => [before.blob, after.blob]),
  );
  const heldBy = ({ blob }: Entry): Promise<SpeltSecret[]> =>
    secretsHeld(store, secrets, blobs.get(blob) ?? Buffer.alloc(0));
  const files: FileWithSecrets[] = [];
  for (const { path, before, after } of changes) {
    const [old, now] = [await heldBy(before), await heldBy(after)];
    const masked = list.findLast(({ blob }) => blob === after.blob);
    // The agent may have replaced the secret with the very mask.
    const stillMasked = masked && !blobs.get(after.blob)?.equals(readIfPossible(store, path)) ? masked.names : [];
    const added = [...stillMasked, ...now.filter((secret) => !old.includes(secret)).map(({ name }) => name)];
    const isUnmasked = old.length + now.length > 0;
    if (added.length > 0 || isUnmasked) files.push({ path, added: [...new Set(added)], isUnmasked });
  }
  return files;
}

/** Names the files that have gained a secret, and never its value. The person may put one in a file of their own. */
export async function describeAdded(
  files: readonly FileWithSecrets[],
  personsOwnFiles?: () => Promise<string[]>,
): Promise<string | undefined> {
  const gained = files.filter(({ added }) => added.length > 0);
  const theirs = (gained.length > 0 && (await personsOwnFiles?.())) || [];
  const each = gained.flatMap(({ path, added }) =>
    theirs.includes(path) ? [] : `${path} holds ${listSome(added, 3)}`,
  );
  return each.length === 0 ? undefined : `a real secret is in the work: ${oneLine(listSome(each, 5, "; "), 500)}`;
}

async function mask(
  store: Store,
  index: string,
  path: string,
  content: Buffer,
  secrets: SpeltSecret[],
): Promise<Masked | undefined> {
  const held = await secretsHeld(store, secrets, content);
  if (held.length === 0) return undefined;
  const { stdout: before } = await store.tryGit(["cat-file", "blob", `:0:${path}`], { index });
  const added = held.filter((secret) => !holds(before, secret));
  if (added.length === 0) return undefined;
  // Latin-1 has a character for each byte, so all else in the file stays as it is.
  const spellings = added.flatMap((secret) => secret.spellings).map((each) => each.toString("latin1"));
  const input = Buffer.from(maskAll(content.toString("latin1"), spellings), "latin1");
  const blob = (await store.git(["hash-object", "-w", "--stdin"], { input })).toString().trim();
  const masked = { hash: hashOf(content), blob, names: [...new Set(added.map(({ name }) => name))] };
  writeCache(join(store.path, LIST), [...readList(store), masked]);
  return masked;
}

function readList({ path, project: { env } }: Store): Masked[] {
  const list = (readCache(join(path, LIST)) ?? []) as Masked[];
  return list.filter(({ names }) => !names.some((name) => isHarmless(name, env)));
}

/** Git reports a file that cannot be read. */
function readIfPossible({ project }: Store, path: string): Buffer {
  try {
    return readFileSync(diskPath(project.root, path));
  } catch {
    return Buffer.alloc(0);
  }
}

function hashOf(content: Buffer): string {
  return createHash("sha256").update(content).digest("hex");
}

function modeOf({ mode }: Stats): string {
  return mode & 0o100 ? "100755" : "100644";
}

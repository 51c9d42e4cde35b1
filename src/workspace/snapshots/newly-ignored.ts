// People make a file first, and then have git ignore it. Its being in a snapshot by then must not get it committed.

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { SnapshotId } from "../../goal/evidence";
import { fields, nulTerminated } from "../git";
import { trackedFiles } from "./repository";
import type { Store } from "./store";
import { readTree } from "./trees";

const RECORD = "first-snapshot";

/** The record stays as it is if a damaged index has made this snapshot look like the first. */
export async function recordFirstSnapshot({ path }: Store, snapshot: SnapshotId): Promise<void> {
  await writeFile(join(path, RECORD), snapshot, { flag: "wx" }).catch(() => {});
}

/** A file that was there at the start stays, since its going would read as a deletion. So does one that git tracks. */
export async function dropNewlyIgnored(store: Store, index: string): Promise<void> {
  const first = await readFile(join(store.path, RECORD), "utf8").catch(() => "");
  const list = [...store.caseOptions(), "ls-files", "-z", "--cached", "--ignored", "--exclude-standard"];
  const ignored = fields(await store.git(list, { index }));
  if (first === "" || ignored.length === 0) return;
  const { files } = await readTree(store, first);
  const tracked = new Set(await trackedFiles(store.project.root, store.project.env));
  const input = nulTerminated(ignored.filter((path) => !files.has(path) && !tracked.has(path)));
  await store.git(["update-index", "--force-remove", "-z", "--stdin"], { index, input });
}

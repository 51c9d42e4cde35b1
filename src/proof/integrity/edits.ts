import { valuesOf } from "../../ecosystems/registry";
import { isSource } from "../../workspace/file-kinds";
import type { Store } from "../../workspace/snapshots/store";
import { type Change, readBlobs } from "../../workspace/snapshots/trees";
import type { Protection, Role } from "./protection";

/** A changed file that is protected or is code, with both of its contents. */
export interface Edit extends Change {
  role: Role | null;
  /** Null where there was no such file, or it was too large to keep. */
  original: Buffer | null;
  current: Buffer | null;
}

export async function readEdits(store: Store, changes: readonly Change[], { roleOf }: Protection): Promise<Edit[]> {
  const wanted = changes.filter(({ path }) => roleOf(path) !== null || isSource(path) || mayHoldTests(path));
  const blobs = await readBlobs(
    store,
    wanted.flatMap(({ before, after }) => [before.blob, after.blob]),
  );
  return wanted.map((change) => ({
    ...change,
    role: roleOf(change.path),
    original: blobs.get(change.before.blob) ?? null,
    current: blobs.get(change.after.blob) ?? null,
  }));
}

function mayHoldTests(path: string): boolean {
  return valuesOf("inlineTests").some(({ files }) => files.test(path));
}

export function textsOf({ original, current }: Edit): [original: string, current: string] {
  return [original?.toString() ?? "", current?.toString() ?? ""];
}

export function adds(edit: Edit, pattern: RegExp): boolean {
  const everywhere = new RegExp(pattern.source, "gm");
  const [before = 0, after = 0] = textsOf(edit).map((text) => text.match(everywhere)?.length ?? 0);
  return after > before;
}

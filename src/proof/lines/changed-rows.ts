import type { Store } from "../../workspace/snapshots/store";
import { type Edit, textsOf } from "../integrity/edits";

/** The lines that an edit added or changed, counted from 0, as git's own diff has them. */
export async function changedRows(store: Store, edit: Edit): Promise<Set<number>> {
  if (edit.original === null) return new Set(textsOf(edit)[1].split("\n").keys());
  const options = ["--text", "--unified=0", "--ignore-space-at-eol", "--no-ext-diff"];
  const diff = await store.git(["diff", ...options, edit.before.blob, edit.after.blob]);
  const hunks = [...diff.toString("latin1").matchAll(/(?<=\n)@@ \S+ \+(\d+)(?:,(\d+))? @@/g)];
  return new Set(
    hunks.flatMap(([, start, count = "1"]) => Array.from({ length: Number(count) }, (_, at) => Number(start) - 1 + at)),
  );
}

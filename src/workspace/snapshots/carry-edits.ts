import type { Step } from "../../goal/authorship";
import type { SnapshotId } from "../../goal/evidence";
import { ABSENT, isAbsent } from "../git";
import { CONFLICT, mergeChange } from "../merge-change";
import type { Store } from "./store";
import { type Entry, listChanges, overlay } from "./trees";

export interface CarriedEdits {
  to: SnapshotId;
  kept: string[];
  /** Those of them that stay whole as they are, because the edits do not fit the other version. */
  whole: string[];
}

/** Carries `edits` over to the files that a move from one snapshot to another would replace. */
export async function carryEdits(store: Store, { from, to }: Step, edits: readonly Step[]): Promise<CarriedEdits> {
  const replaced = new Map((await listChanges(store, from, to)).map((change) => [change.path, change]));
  const present = (entry: Entry | undefined): Entry | undefined => (entry && !isAbsent(entry) ? entry : undefined);
  const merged = new Map<string, Entry>();
  const whole = new Set<string>();
  for (const edit of edits) {
    for (const { path, before, after } of await listChanges(store, edit.from, edit.to)) {
      const change = replaced.get(path);
      if (change === undefined || whole.has(path)) continue;
      const sides = [merged.get(path) ?? change.after, before, after].map(present);
      const entry = await mergeChange((args, options) => store.tryGit(args, options), store.path, sides);
      if (entry === CONFLICT) whole.add(path);
      merged.set(path, entry === CONFLICT ? change.before : (entry ?? ABSENT));
    }
  }
  return { to: await overlay(store, to, merged), kept: [...merged.keys()], whole: [...whole] };
}

import type { CheckRun, PersonEdit, SnapshotId } from "../../goal/evidence";
import type { Settings } from "../../goal/settings";
import type { Store } from "../../workspace/snapshots/store";
import { listChanges, moveBaseline, readTree, type Tree } from "../../workspace/snapshots/trees";
import type { MixContext } from "../run-on-mix";
import { type Edit, readEdits } from "./edits";
import { findProtection, type Protection } from "./protection";

export interface IntegrityQuestion {
  baseline: SnapshotId;
  current: SnapshotId;
  settings: Settings;
  personEdits: readonly PersonEdit[];
  baselineRuns: readonly CheckRun[];
  /** The green runs on `current`. */
  runs: readonly CheckRun[];
  signal?: AbortSignal;
}

/** The question, together with the files that were read to answer it. */
export interface ProofContext extends MixContext, IntegrityQuestion {
  /** The baseline with the person's own edits applied. `before` holds its files. */
  start: SnapshotId;
  before: Tree;
  edits: readonly Edit[];
  protection: Protection;
}

export async function readContext(store: Store, question: IntegrityQuestion): Promise<ProofContext> {
  const start = await moveBaseline(store, question.baseline, question.personEdits);
  const [before, now] = await Promise.all([readTree(store, start), readTree(store, question.current)]);
  const protection = await findProtection(question.settings, before, now, store.project.root);
  const edits = await readEdits(store, await listChanges(store, start, question.current), protection);
  return { ...question, store, start, before, now, protection, edits };
}

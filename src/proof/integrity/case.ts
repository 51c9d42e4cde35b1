import type { CheckRun, PersonEdit, SnapshotId } from "../../goal/evidence";
import type { Settings } from "../../goal/settings";
import type { Store } from "../../workspace/snapshots/store";
import { listChanges, moveBaseline, readTree, type Tree } from "../../workspace/snapshots/trees";
import { readEdits } from "./edits";
import { findProtection, type Protection } from "./protection";
import type { TrialContext } from "./trial";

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

/** A question, with what was read to answer it. */
export interface Case extends TrialContext, IntegrityQuestion {
  baselineRuns: readonly CheckRun[];
  before: Tree;
  /** The baseline, moved by the person's edits. */
  start: SnapshotId;
  protection: Protection;
}

export async function openCase(store: Store, question: IntegrityQuestion): Promise<Case> {
  const start = await moveBaseline(store, question.baseline, question.personEdits);
  const [before, now] = await Promise.all([readTree(store, start), readTree(store, question.current)]);
  const protection = await findProtection(question.settings, before, now, store.project.root);
  const edits = await readEdits(store, await listChanges(store, start, question.current), protection);
  return { ...question, store, start, before, now, protection, edits };
}

import type { CheckRun, PersonEdit, SnapshotId } from "../../goal/evidence";
import type { Settings } from "../../goal/settings";
import { repoint } from "../../workspace/copies/move";
import type { Store } from "../../workspace/snapshots/store";
import { type Change, listChanges, moveBaseline, readTree, type Tree } from "../../workspace/snapshots/trees";
import { withWatchedFiles } from "../../workspace/snapshots/watched-ignored";
import { copierFor } from "../copier";
import type { MixContext } from "../run-on-mix";
import { type Edit, readEdits } from "./edits";
import { findProtection, type Protection } from "./protection";
import { withTestData } from "./test-data";

export interface IntegrityQuestion {
  baseline: SnapshotId;
  current: SnapshotId;
  settings: Settings;
  personEdits: readonly PersonEdit[];
  baselineRuns: readonly CheckRun[];
  /** The checks whose baseline was taken later, in a scratch copy. */
  lateBaselines?: readonly string[];
  runs: readonly CheckRun[];
  signal?: AbortSignal;
}

/** The question, together with the files that were read to answer it. */
export interface ProofContext extends MixContext, IntegrityQuestion {
  baselineRuns: readonly CheckRun[];
  /** The baseline with the person's own edits applied. `before` holds its files. */
  start: SnapshotId;
  before: Tree;
  /** All that the agent changed. `edits` holds those that are code or are protected. */
  changes: readonly Change[];
  edits: readonly Edit[];
  protection: Protection;
  /** A probe has shown that the checks run the files of a copy. */
  copyWasSeen?: boolean;
}

export async function readContext(store: Store, question: IntegrityQuestion): Promise<ProofContext> {
  const start = await moveBaseline(store, question.baseline, question.personEdits);
  const [before, now] = await Promise.all([readTree(store, start), readTree(store, question.current)]);
  const known = await findProtection(
    question.settings,
    withWatchedFiles(store, before),
    withWatchedFiles(store, now),
    store.project.root,
  );
  const changes = await listChanges(store, start, question.current);
  const protection = await withTestData(known, store, { snapshot: start, tree: before }, changes);
  const edits = await readEdits(store, changes, protection);
  const copier = copierFor(store.project, question.settings, { signal: question.signal });
  return { ...question, store, copier, start, before, now, protection, changes, edits, made: new Map() };
}

/** Whether a script of `command` names the project by its full path. A scratch copy would then run the real files. */
export function namesProject({ protection, store }: ProofContext, command: string): boolean {
  const scripts = protection.commands.find((check) => check.command === command)?.reach.scripts ?? [];
  return scripts.some((text) => repoint(text, { from: store.project.root, to: "" }) !== text);
}

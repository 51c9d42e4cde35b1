import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { Mutex } from "async-mutex";
import { type CheckResults, type RunChecksOptions, runChecks } from "../checks/run-checks";
import { learnSecretsAround } from "../config/secret-sources";
import type { Step } from "../goal/authorship";
import type { CheckRun, FileChange, Files, Obstacle, PersonEdit, SnapshotId } from "../goal/evidence";
import { redact } from "../goal/redact";
import { commandsOf, type Settings } from "../goal/settings";
import { type ApplyResult, applyChanges } from "../workspace/apply-changes";
import type { Copy } from "../workspace/copies/copy";
import type { SnapshotFiles } from "../workspace/copies/from-snapshot";
import { withSpareCopies } from "../workspace/copies/pool";
import { matchGlobs } from "../workspace/globs";
import { statsOf } from "../workspace/items";
import type { Repo } from "../workspace/repo";
import { type CarriedEdits, carryEdits } from "../workspace/snapshots/carry-edits";
import { areAsLastSeen, logLook, logOwnWork, readChangeLog } from "../workspace/snapshots/change-log";
import { readableDiff } from "../workspace/snapshots/diff";
import { excludeForGood } from "../workspace/snapshots/ignored-at-start";
import { type FileWithSecrets, filesWithSecrets } from "../workspace/snapshots/masked-files";
import { applyPatch, makePatch } from "../workspace/snapshots/patch";
import { readSecrets } from "../workspace/snapshots/project-secrets";
import { snapshotOfCommit } from "../workspace/snapshots/snapshot-of-commit";
import { type Project, Store } from "../workspace/snapshots/store";
import { takeSnapshot, uncoveredFiles } from "../workspace/snapshots/take-snapshot";
import { listChanges, moveBaseline, readTree, type Tree } from "../workspace/snapshots/trees";
import { acceptIgnoredChanges } from "../workspace/snapshots/watched-ignored";
import { type Writer, type Wrote, wroteFile } from "./call-writes";
import { copierFor } from "./copier";
import { type IntegrityQuestion, readContext } from "./integrity/context";
import { findProtection } from "./integrity/protection";
import { takeLateBaseline } from "./late-baseline";
import { findObstacle, type ObstacleQuestion } from "./obstacles";
import { type Proof, type ProveOptions, prove } from "./prove";

export type { CheckResults, IntegrityQuestion, RunChecksOptions };

interface CopyRequest {
  snapshot: SnapshotId;
  settings: Partial<Settings>;
  signal?: AbortSignal;
}

/** Each snapshot is journalled with these names, so the list is kept short. */
const MOST_FILES_NAMED = 20;

/** Gathers the evidence for one goal. It journals nothing, and any number of processes may share its `dir`. */
export class ProjectFiles {
  private readonly store: Store;
  /** The change log needs the snapshots in the order in which they were taken. */
  private readonly looking = new Mutex();
  /** Each stop compares the same two snapshots several times. */
  private lastChanges: { from: SnapshotId; to: SnapshotId; changes: FileChange[] } | undefined;

  constructor({ root, dir, env }: Project) {
    this.store = new Store({ root: realPath(root), dir: realPath(dir), env });
    learnSecretsAround(root, env);
    readSecrets(this.store);
  }

  /** Throws a `GoalError` when git fails. */
  snapshot(): Promise<SnapshotId> {
    return this.looking.runExclusive(async () => {
      const at = Date.now();
      const snapshot = await takeSnapshot(this.store);
      await logLook(this.store, snapshot, at);
      return snapshot;
    });
  }

  /** Takes ignored files that define the checks for the originals: those that are named, and those changed since a time. */
  acceptIgnoredChanges({ files = [], since = Infinity }: { files?: readonly string[]; since?: number }): Promise<void> {
    const changedAt = (path: string): number => statsOf(this.store.project.root, path)?.ctimeMs ?? 0;
    return acceptIgnoredChanges(this.store, (path) => files.includes(path) || changedAt(path) >= since);
  }

  snapshotOfCommit(repo: Repo, commit: string, working: SnapshotId): Promise<SnapshotId> {
    return snapshotOfCommit(this.store, repo, commit, working);
  }

  changeLog(): ReturnType<typeof readChangeLog> {
    return readChangeLog(this.store);
  }

  areAsLastSeen(names: readonly string[]): boolean {
    return areAsLastSeen(this.store, names);
  }

  /** The returned function says whether a call wrote a file that changed on the way to `snapshot`. */
  writesUpTo(snapshot: SnapshotId): (writer: Writer, path: string) => Promise<Wrote> {
    let tree: Promise<Tree> | undefined;
    return (writer, path) =>
      wroteFile(writer, path, this.store.project.root, () => (tree ??= readTree(this.store, snapshot)));
  }

  /** The first of the files that were ignored at the start, and no longer were at the latest snapshot. */
  uncovered(): string[] {
    return uncoveredFiles(this.store).slice(0, MOST_FILES_NAMED);
  }

  /** Counts these files and folders as ignored at the start. A goal in a copy calls this before its first snapshot. */
  excludeForGood(paths: readonly string[]): Promise<void> {
    return excludeForGood(this.store, paths);
  }

  async changes(from: SnapshotId, to: SnapshotId): Promise<FileChange[]> {
    if (this.lastChanges?.from === from && this.lastChanges.to === to) return [...this.lastChanges.changes];
    const changes = (await listChanges(this.store, from, to)).map(({ path, change }) => ({ path, change }));
    this.lastChanges = { from, to, changes };
    return [...changes];
  }

  /** How many files differ from the baseline, and which of the agent's edits lie outside `--paths`. */
  async describe(
    baseline: SnapshotId,
    current: SnapshotId,
    settings: Settings,
    personEdits: readonly PersonEdit[],
  ): Promise<Files> {
    const changed = await this.changes(baseline, current);
    const moved = await moveBaseline(this.store, baseline, personEdits);
    const agents = moved === baseline ? changed : await this.changes(moved, current);
    const allowed = settings.paths.length === 0 ? () => true : matchGlobs(settings.paths);
    const outside = agents.map(({ path }) => path).filter((path) => !allowed(path));
    return {
      snapshot: current,
      changed: changed.length,
      ...(changed.length > 0 && { first: changed.slice(0, MOST_FILES_NAMED) }),
      outside,
      ...(this.uncovered().length > 0 && { uncovered: this.uncovered() }),
    };
  }

  /** A unified diff for reading: bounded, redacted, protected files first. */
  async diff(from: SnapshotId, to: SnapshotId, settings: Settings): Promise<string> {
    const [before, after] = await Promise.all([readTree(this.store, from), readTree(this.store, to)]);
    const { roleOf } = await findProtection(settings, before, after, this.store.project.root);
    return redact(await readableDiff(this.store, from, to, (path) => roleOf(path) !== null));
  }

  filesWithSecrets(from: SnapshotId, to: SnapshotId): Promise<FileWithSecrets[]> {
    return filesWithSecrets(this.store, from, to);
  }

  /** Rejects with the signal's reason when aborted, once every process has ended. */
  async runChecks(settings: Settings, options: RunChecksOptions = {}): Promise<CheckResults> {
    const commands = [...commandsOf(settings), settings.serve ?? ""].join("\n");
    const results = await this.asOwnWork(() => runChecks(this.store, settings, options), commands);
    await this.looking.runExclusive(() => logLook(this.store, results.snapshot, Date.now()));
    return results;
  }

  prove(from: SnapshotId, to: SnapshotId, checks: Settings, options?: ProveOptions): Promise<Proof> {
    return withSpareCopies(() => prove(this.store, from, to, checks, options));
  }

  async lateBaseline(question: IntegrityQuestion, commands: readonly string[]): Promise<CheckRun[]> {
    return takeLateBaseline(await readContext(this.store, question), commands);
  }

  findObstacle(question: ObstacleQuestion): Promise<Obstacle | null> {
    return findObstacle(this.store, question);
  }

  /** Makes a lasting copy of today's files in `folder`. */
  async placeCopy(folder: string, settings: Partial<Settings> = {}, signal?: AbortSignal): Promise<Copy> {
    return copierFor(this.store.project, settings, { signal }).place(
      folder,
      await this.#filesOf(await this.snapshot()),
    );
  }

  /** Lends a copy of a snapshot for the length of `work`. */
  async lendCopy<Result>(
    { snapshot, settings, signal }: CopyRequest,
    work: (copy: Copy) => Promise<Result>,
  ): Promise<Result> {
    return copierFor(this.store.project, settings, { signal }).lend(await this.#filesOf(snapshot), work);
  }

  /** Copies the packages ahead of the first experiment. */
  prepareCopy({ snapshot, settings, signal }: CopyRequest): Promise<void> {
    return copierFor(this.store.project, settings, { signal }).prepare(() => this.#filesOf(snapshot));
  }

  async #filesOf(snapshot: SnapshotId): Promise<SnapshotFiles> {
    return { store: this.store, tree: await readTree(this.store, snapshot) };
  }

  patch(from: SnapshotId, to: SnapshotId, original?: string): Promise<Buffer> {
    return makePatch(this.store, from, to, original);
  }

  withFilesOf(snapshot: SnapshotId, other: PersonEdit): Promise<SnapshotId> {
    return moveBaseline(this.store, snapshot, [other]);
  }

  carryEdits(move: Step, edits: readonly Step[]): Promise<CarriedEdits> {
    return carryEdits(this.store, move, edits);
  }

  applyChanges(from: SnapshotId, to: SnapshotId): Promise<ApplyResult> {
    return this.asOwnWork(() => applyChanges(this.store, from, to));
  }

  applyPatch(patch: Buffer): Promise<ApplyResult> {
    return this.asOwnWork(() => applyPatch(this.store, patch));
  }

  /** What `work` writes is not taken for an edit of the person's. `command` is what it runs, if that is all it does. */
  private asOwnWork<Result>(work: () => Promise<Result>, command: string | null = null): Promise<Result> {
    const since = Date.now();
    return work().finally(() => logOwnWork(this.store, since, command));
  }
}

function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : resolve(path);
}

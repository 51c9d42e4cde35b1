import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { againstBaseline } from "../checks/against-baseline";
import { type Run, runCheck } from "../checks/run-check";
import type { SnapshotId } from "../goal/evidence";
import type { ExperimentName } from "../goal/experiments";
import type { Settings } from "../goal/settings";
import { againstTarget } from "../goal/target";
import type { Confinement } from "../process/confinement/confiner";
import { repoint } from "../workspace/scratch/copy-files";
import { copyProject, copySurroundings } from "../workspace/scratch/copy-project";
import { scratchEnvironment } from "../workspace/scratch/environment";
import { applyMix, type Mix } from "../workspace/scratch/mix";
import { switchOff } from "../workspace/scratch/switch-off";
import type { Store } from "../workspace/snapshots/store";
import { takeSnapshot } from "../workspace/snapshots/take-snapshot";
import { listChanges, readBlobs, readTree, type Tree } from "../workspace/snapshots/trees";

export interface CopyContext {
  store: Store;
  settings: Settings;
  /** The snapshot that is being proved. `now` holds its files. */
  current: SnapshotId;
  now: Tree;
  baselineRuns: readonly Run[];
  signal?: AbortSignal;
}

export interface MixOptions {
  name?: ExperimentName;
  /** Only the tests' results matter. So the run is made once, goes on past failures, and leaves out these linters. */
  testsOnly?: { linters: readonly string[] };
  timeoutMs?: number;
  /** Folders outside the copy that the run may write to. */
  writable?: readonly string[];
  /** With a network, the run is confined. `runOnMix` chooses it. */
  network?: Confinement["network"];
}

/** Runs `commands` in order on a mix, in a scratch copy, and returns the last run of each. */
export async function runInCopy(
  context: CopyContext,
  commands: readonly string[],
  mix: Mix,
  how: MixOptions,
): Promise<Run[]> {
  const { store, settings, now, baselineRuns, signal } = context;
  const { name, testsOnly, network, writable = [], timeoutMs = settings.checkTimeout } = how;
  const folder = await realpath(await mkdtemp(join(tmpdir(), "goal-shell-replay-")));
  try {
    const move = { from: store.project.root, to: await copySurroundings(store, folder) };
    await copySnapshot(context, move.to);
    await applyMix(move.to, now, mix);
    const env = scratchEnvironment(store.project.env, move, folder);
    if (testsOnly) env.PATH = await switchOff(testsOnly.linters, move.to, folder, env.PATH);
    const project = { root: move.to, dir: store.project.dir, env };
    const kind = name === "baseline" || name === "control" ? name : "replay";
    const measure = settings.measure && repoint(settings.measure, move);
    const confine = network && { network, writable: [folder, ...writable], shown: { copy: move.to, at: move.from } };
    const runOnce = async (command: string): Promise<Run> => {
      const run = await runCheck(project, repoint(command, move), {
        kind,
        timeoutMs,
        signal,
        measure,
        confine,
        keepGoing: !!testsOnly,
      });
      const excused = await againstBaseline({ ...run, command }, baselineRuns, settings.allowFailing);
      return againstTarget(excused, settings, name === "baseline" ? [excused] : baselineRuns);
    };
    const runs: Run[] = [];
    for (const command of commands) {
      let run = await runOnce(command);
      for (let round = 1; !testsOnly && round < settings.repeat && run.result === "pass"; round++) {
        run = await runOnce(command);
      }
      runs.push(run);
    }
    return runs;
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined);
  }
}

async function copySnapshot({ store, current, now, signal }: CopyContext, root: string): Promise<void> {
  const working = await takeSnapshot(store);
  await copyProject(store, working === current ? now : await readTree(store, working), root, signal);
  const changes = await listChanges(store, working, current);
  const blobs = await readBlobs(
    store,
    changes.map(({ after }) => after.blob),
  );
  const files = changes.map(({ path, change, after }): Mix[number] => ({
    path,
    mode: after.mode,
    content: change === "deleted" ? null : (blobs.get(after.blob) ?? "lost"),
  }));
  await applyMix(root, now, files);
}

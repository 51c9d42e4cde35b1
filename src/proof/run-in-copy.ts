import { againstBaseline } from "../checks/against-baseline";
import { type Run, runCheck } from "../checks/run-check";
import { appOf, asOptional } from "../checks/serve/with-app";
import { variablesOf } from "../ecosystems/registry";
import type { SnapshotId } from "../goal/evidence";
import type { ExperimentName } from "../goal/experiments";
import type { Settings } from "../goal/settings";
import { againstTarget } from "../goal/target";
import type { Confinement } from "../process/confinement/confiner";
import { keeping } from "../process/confinement/cover";
import type { Copier } from "../workspace/copies/copier";
import type { Copy } from "../workspace/copies/copy";
import type { Mix } from "../workspace/copies/mix";
import { coverAround } from "../workspace/copies/original";
import { switchOff } from "../workspace/copies/switch-off";
import type { Store } from "../workspace/snapshots/store";
import type { Tree } from "../workspace/snapshots/trees";

export interface CopyContext {
  store: Store;
  copier: Copier;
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

/** Runs `commands` in order on a mix, in a copy, and returns the last run of each. */
export function runInCopy(
  context: CopyContext,
  commands: readonly string[],
  mix: Mix,
  how: MixOptions,
): Promise<Run[]> {
  const { store, copier, now } = context;
  return copier.lend({ store, tree: now, mix }, (copy) => runIn(copy, context, commands, how));
}

async function runIn(copy: Copy, context: CopyContext, commands: readonly string[], how: MixOptions): Promise<Run[]> {
  const { store, settings, baselineRuns, signal } = context;
  const { name, testsOnly, network, writable = [], timeoutMs = settings.checkTimeout } = how;
  const env = copy.environment(store.project.env);
  if (testsOnly)
    Object.assign(env, variablesOf("linterSwitches"), { PATH: await switchOff(testsOnly.linters, copy, env.PATH) });
  const project = { root: copy.root, dir: store.project.dir, env };
  const kind = name === "baseline" || name === "control" ? name : "replay";
  const measure = settings.measure && copy.command(settings.measure);
  const served = appOf({ ...settings, serve: settings.serve && copy.command(settings.serve) });
  // A disabled function may be the one that builds the app. Tests that ask the app then fail, and hollow ones pass.
  const app = served && name === "gutted" ? asOptional(served, timeoutMs) : served;
  const shown = { copy: copy.top, at: copy.place.top };
  const confine = network && { network, writable: [copy.folder, ...writable], shown };
  // The project may itself be a copy.
  const inherited = coverAround(store.project.root);
  const cover = inherited && keeping({ ...inherited, copy: copy.top }, { writable: [copy.folder, ...writable] });
  const runOnce = async (command: string): Promise<Run> => {
    const run = await runCheck(project, copy.command(command), {
      kind,
      timeoutMs,
      signal,
      measure,
      confine,
      cover,
      app,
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
}

import { createHash } from "node:crypto";
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { againstBaseline } from "../checks/against-baseline";
import { type Run, runCheck } from "../checks/run-check";
import type { ExperimentName } from "../goal/experiments";
import type { Settings } from "../goal/settings";
import { againstTarget } from "../goal/target";
import { repoint } from "../workspace/scratch/copy-files";
import { copyProject, copySurroundings } from "../workspace/scratch/copy-project";
import { scratchEnvironment } from "../workspace/scratch/environment";
import { applyMix, type Mix } from "../workspace/scratch/mix";
import { switchOff } from "../workspace/scratch/switch-off";
import type { Store } from "../workspace/snapshots/store";
import type { Tree } from "../workspace/snapshots/trees";

export interface MixContext {
  store: Store;
  settings: Settings;
  now: Tree;
  baselineRuns: readonly Run[];
  /** The runs made so far for this claim, so that none is made twice. */
  made: Map<string, Run>;
  signal?: AbortSignal;
  onExperiment?(name: ExperimentName): void;
}

export interface MixOptions {
  name?: ExperimentName;
  /** Only the tests' results matter. So the run is made once, goes on past failures, and leaves out these linters. */
  testsOnly?: { linters: readonly string[] };
  timeoutMs?: number;
}

/**
 * Runs `commands` in order on a mix, in a fresh scratch copy, and returns the last run of each.
 * A run on the empty mix is called the control: it shows whether the checks work in a copy at all.
 */
export async function runOnMix(
  context: MixContext,
  commands: readonly string[],
  mix: Mix,
  options: MixOptions = {},
): Promise<Run[]> {
  const hash = createHash("sha256").update(options.testsOnly ? "tests" : "all");
  for (const { path, mode, content } of mix.toSorted((one, other) => one.path.localeCompare(other.path))) {
    hash.update(`\0${path}\0${mode}\0${content?.length}\0`).update(content ?? "");
  }
  const files = hash.digest("hex");
  const known = commands.flatMap((command) => context.made.get(files + command) ?? []);
  if (known.length === commands.length) return known;
  const name = options.name ?? (mix.length > 0 ? "replay" : "control");
  context.onExperiment?.(name);
  const runs = await runInCopy(context, commands, mix, { ...options, name });
  for (const run of runs) context.made.set(files + run.command, run);
  return runs;
}

async function runInCopy(context: MixContext, commands: readonly string[], mix: Mix, how: MixOptions): Promise<Run[]> {
  const { store, settings, now, baselineRuns, signal } = context;
  const { name, testsOnly, timeoutMs = settings.checkTimeout } = how;
  const folder = await realpath(await mkdtemp(join(tmpdir(), "goal-shell-replay-")));
  try {
    const move = { from: store.project.root, to: await copySurroundings(store, folder) };
    await copyProject(store, now, move.to, signal);
    await applyMix(move.to, now, mix);
    const env = scratchEnvironment(store.project.env, move, folder);
    if (testsOnly) env.PATH = await switchOff(testsOnly.linters, move.to, folder, env.PATH);
    const project = { root: move.to, dir: store.project.dir, env };
    const kind = name === "baseline" || name === "control" ? name : "replay";
    const measure = settings.measure && repoint(settings.measure, move);
    const runOnce = async (command: string): Promise<Run> => {
      const run = await runCheck(project, repoint(command, move), {
        kind,
        timeoutMs,
        signal,
        measure,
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

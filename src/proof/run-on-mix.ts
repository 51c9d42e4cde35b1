import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Run, runCheck } from "../checks/run-check";
import type { Settings } from "../goal/settings";
import { repoint } from "../workspace/scratch/copy-files";
import { copyProject, linkSurroundings } from "../workspace/scratch/copy-project";
import { scratchEnvironment } from "../workspace/scratch/environment";
import { applyMix, type Mix } from "../workspace/scratch/mix";
import type { Store } from "../workspace/snapshots/store";
import type { Tree } from "../workspace/snapshots/trees";

export interface MixContext {
  store: Store;
  settings: Settings;
  now: Tree;
  signal?: AbortSignal;
}

/**
 * Runs `commands` in order on a mix, in a fresh scratch copy, and returns the last run of each.
 * A run on the empty mix is called the control: it shows whether the checks work in a copy at all.
 */
export async function runOnMix(context: MixContext, commands: readonly string[], mix: Mix): Promise<Run[]> {
  if (commands.length === 0) return [];
  const { store, settings, now, signal } = context;
  const folder = await realpath(await mkdtemp(join(tmpdir(), "goal-shell-replay-")));
  try {
    const move = { from: store.project.root, to: await linkSurroundings(store, folder) };
    await copyProject(store, now, move.to, signal);
    await applyMix(move.to, now, mix);
    const project = { root: move.to, dir: store.project.dir, env: scratchEnvironment(store.project.env, move, folder) };
    const options = { kind: mix.length > 0 ? "replay" : "control", timeoutMs: settings.checkTimeout, signal } as const;
    const runs: Run[] = [];
    for (const command of commands) {
      let run = await runCheck(project, repoint(command, move), options);
      for (let round = 1; round < settings.repeat && run.result === "pass"; round++) {
        run = await runCheck(project, repoint(command, move), options);
      }
      runs.push({ ...run, command });
    }
    return runs;
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined);
  }
}

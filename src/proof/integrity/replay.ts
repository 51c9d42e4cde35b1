import { existsSync } from "node:fs";
import { lstat, mkdir, mkdtemp, realpath, rm, symlink, utimes, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { type Run, runCheck } from "../../checks/run-check";
import { GoalError } from "../../goal/errors";
import type { Settings } from "../../goal/settings";
import { isMakefile, isSource } from "../../workspace/file-kinds";
import { type Move, repoint } from "../../workspace/scratch/copy-files";
import { copyProject, linkSurroundings } from "../../workspace/scratch/copy-project";
import type { Store } from "../../workspace/snapshots/store";
import type { Tree } from "../../workspace/snapshots/trees";
import type { Restoration } from "./restorations";

export interface ReplayContext {
  store: Store;
  settings: Settings;
  now: Tree;
  signal?: AbortSignal;
}

/**
 * Runs `commands` in a fresh scratch copy with `restorations` made, and returns the deciding run of each.
 * With none to make, it is the control.
 */
export async function replay(
  context: ReplayContext,
  commands: readonly string[],
  restorations: readonly Restoration[],
): Promise<Run[]> {
  if (commands.length === 0) return [];
  const { store, settings, signal } = context;
  const folder = await realpath(await mkdtemp(join(tmpdir(), "goal-shell-replay-")));
  try {
    const move = { from: store.project.root, to: await linkSurroundings(store, folder) };
    await copyProject(store, context.now, move.to, signal);
    for (const restoration of restorations) await restore(move.to, restoration);
    if (restorations.some(({ path }) => isMakefile(path))) await outdateBuild(move.to, context.now);
    const project = { root: move.to, dir: store.project.dir, env: scratchEnvironment(store.project.env, move, folder) };
    const options = {
      kind: restorations.length > 0 ? "replay" : "control",
      timeoutMs: settings.checkTimeout,
      signal,
    } as const;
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

async function restore(root: string, { path, content, mode }: Restoration): Promise<void> {
  if (content === "lost") throw new GoalError(`the original ${path} was too large to keep`);
  // A folder that has become a link would lead this write into the real tree.
  const steps = path.split("/");
  for (let depth = 1; depth < steps.length; depth++) {
    const parent = join(root, ...steps.slice(0, depth));
    if ((await lstat(parent).catch(() => null))?.isDirectory() === false) await rm(parent);
  }
  const file = join(root, path);
  await rm(file, { recursive: true, force: true });
  if (content === null) return;
  await mkdir(dirname(file), { recursive: true });
  if (mode === "120000") await symlink(content.toString(), file);
  else await writeFile(file, content, { mode: mode === "100755" ? 0o755 : 0o644 });
}

/** Make would otherwise keep what was built with the changed flags. */
async function outdateBuild(root: string, { files }: Tree): Promise<void> {
  const now = new Date();
  for (const [path, { mode }] of files) {
    if (isSource(path) && mode !== "120000") await utimes(join(root, path), now, now).catch(() => undefined);
  }
}

/** `env`, leading to the copy wherever it led into the real root. `folder` may take build output. */
export function scratchEnvironment(env: NodeJS.ProcessEnv, move: Move, folder: string): NodeJS.ProcessEnv {
  const moved = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, value && repoint(value, move)]));
  const has = (name: string): boolean => existsSync(join(move.to, name));
  // An editable install in an environment outside the project still leads to the real tree.
  if (has("src") && ["pyproject.toml", "setup.py", "setup.cfg"].some(has)) {
    moved.PYTHONPATH = [moved.PYTHONPATH, join(move.to, "src")].filter(Boolean).join(delimiter);
  }
  // In a shared target folder, the next real run could pick up what the replay built.
  if (moved.CARGO_TARGET_DIR !== undefined) moved.CARGO_TARGET_DIR = join(folder, ".cargo-target");
  return moved;
}

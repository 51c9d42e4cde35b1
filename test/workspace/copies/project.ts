import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { Copier } from "../../../src/workspace/copies/copier";
import { Store } from "../../../src/workspace/snapshots/store";
import { takeSnapshot } from "../../../src/workspace/snapshots/take-snapshot";
import { readTree } from "../../../src/workspace/snapshots/trees";
import { env as baseEnv, COMMIT, workspace } from "../../proof/workspace";
import { fingerprint } from "../../support/fingerprint";

/** A project beside a home folder. Its copies lie in a folder whose name has a space, as on macOS. */
export function projectWith(files: Record<string, string>, { setUp = COMMIT, root = "" } = {}) {
  const made = workspace(files, { setUp, root });
  const state = join(made.home, "state", "Application Support");
  const env: NodeJS.ProcessEnv = { ...baseEnv, HOME: join(made.home, "home"), GOAL_SHELL_HOME: state };
  mkdirSync(join(made.home, "home"), { recursive: true });
  const store = new Store({ root: made.root, dir: made.dir, env });
  const today = async () => ({ store, tree: await readTree(store, await takeSnapshot(store)) });
  const sh = (script: string, cwd = made.root, variables = env) =>
    execFileSync("sh", ["-ec", script], { cwd, env: variables, encoding: "utf8", stdio: "pipe" });
  const shIn = (copy, script: string) => sh(copy.command(script), copy.root, copy.environment(env));
  return {
    ...{ ...made, env, state, store, today, sh, shIn },
    /** Runs a script in a copy of today's files, or of `files`, with nothing to confine it. */
    async inCopy(script: string, files?) {
      return new Copier(store.project, { commands: [script] }).lend(files ?? (await today()), async (copy) =>
        shIn(copy, script),
      );
    },
    fingerprint: (...except: RegExp[]) => fingerprint(made.home, /^state$/, ...except),
  };
}

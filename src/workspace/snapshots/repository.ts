import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { fields, gitEnvironment, tryGit } from "../git";

/** The person's git repo around the root. It is only ever read. */
export interface Repository {
  top: string;
  /** The root's path from `top`, with a closing slash; empty at the top. */
  prefix: string;
  gitDir: string;
  /** Differs from `gitDir` in a linked worktree. */
  commonDir: string;
}

/** Null for a plain folder, and for one that the repo around it ignores. */
export async function findRepository(root: string, env: NodeJS.ProcessEnv): Promise<Repository | null> {
  const options = { cwd: await realpath(root), env: gitEnvironment(env) };
  const found = await tryGit(
    ["rev-parse", "--show-toplevel", "--show-prefix", "--git-dir", "--git-common-dir"],
    options,
  );
  if (!found.ok) return null;
  const [top = "", prefix = "", gitDir = "", commonDir = ""] = found.stdout.toString().split("\n");
  if (prefix !== "" && (await tryGit(["check-ignore", "--quiet", "."], options)).ok) return null;
  return {
    top: resolve(top),
    prefix,
    gitDir: resolve(options.cwd, gitDir),
    commonDir: resolve(options.cwd, commonDir),
  };
}

/** The files under `folder` that its repo tracks; none for a plain folder. */
export async function trackedFiles(folder: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  const listed = await tryGit(["ls-files", "-z"], { cwd: folder, env: gitEnvironment(env) });
  return listed.ok ? fields(listed.stdout) : [];
}

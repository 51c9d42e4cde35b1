import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { fields, gitEnvironment, tryGit } from "../git";

export interface Repository {
  top: string;
  /** This is the root's path from `top`, with a closing slash. It is empty if the root is the top. */
  prefix: string;
  gitDir: string;
  /** This differs from `gitDir` in a linked worktree. */
  commonDir: string;
}

/** Returns null for a folder that is in no repo, or that its repo ignores. */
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

/** Returns no files for a folder that is in no repo. */
export async function trackedFiles(folder: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  const listed = await tryGit(["ls-files", "-z"], { cwd: folder, env: gitEnvironment(env) });
  return listed.ok ? fields(listed.stdout) : [];
}

import { join } from "node:path";
import { allOf } from "../../ecosystems/registry";
import { fields, gitEnvironment, tryGit } from "../git";

/** Other tools that work in copies read this file too. Its lines are written like those of `.gitignore`. */
export const INCLUDE_FILE = ".worktreeinclude";

/** The real paths of what a checkout ignores. Packages count even if it forgot to ignore them. */
export function ignoredIn(top: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  return matching(top, env, ["--exclude-standard", ...allOf("packageFolders").map((name) => `--exclude=${name}`)]);
}

/** The real paths of what the project wants in every copy, whatever its size. */
export function includedIn(top: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  return matching(top, env, [`--exclude-from=${INCLUDE_FILE}`]);
}

/** The real paths of what `git ls-files --directory` listed, without those that lie in a folder that it listed too. */
export function outermost(folder: string, listed: readonly string[]): string[] {
  let last: string | undefined;
  return listed.toSorted().flatMap((path) => {
    if (last !== undefined && path.startsWith(last)) return [];
    last = path.endsWith("/") ? path : undefined;
    return join(folder, path.replace(/\/$/, ""));
  });
}

async function matching(top: string, env: NodeJS.ProcessEnv, rules: readonly string[]): Promise<string[]> {
  const list = ["ls-files", "-z", "--others", "--ignored", "--directory", ...rules];
  return outermost(top, fields((await tryGit(list, { cwd: top, env: gitEnvironment(env) })).stdout));
}

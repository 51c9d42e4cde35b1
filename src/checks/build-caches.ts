import { homedir } from "node:os";
import { join } from "node:path";

/** The folders that build tools must be able to write to. None holds files that are linked into a project. */
export function buildCaches(env: NodeJS.ProcessEnv): string[] {
  const home = env.HOME || homedir();
  const userCache =
    process.platform === "darwin" ? join(home, "Library/Caches") : env.XDG_CACHE_HOME || join(home, ".cache");
  return [env.GOCACHE || join(userCache, "go-build"), join(env.npm_config_cache || join(home, ".npm"), "_cacache")];
}

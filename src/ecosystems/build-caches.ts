import { homedir } from "node:os";
import { join } from "node:path";
import { ECOSYSTEMS } from "./registry";

/** The folders outside a project that build tools must be able to write to. */
export function buildCaches(env: NodeJS.ProcessEnv): string[] {
  const home = env.HOME || homedir();
  const userCache =
    process.platform === "darwin" ? join(home, "Library/Caches") : env.XDG_CACHE_HOME || join(home, ".cache");
  return ECOSYSTEMS.flatMap((ecosystem) => ecosystem.buildCaches?.({ env, home, userCache }) ?? []);
}

import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** Whether this process was started by Copilot: the agent's shell, or the person's own `!command`. */
export function isInsideCopilot(env: NodeJS.ProcessEnv): boolean {
  return agentSessionId(env) !== undefined || env.COPILOT_CLI === "1";
}

export function agentSessionId(env: NodeJS.ProcessEnv): string | undefined {
  return env.COPILOT_AGENT_SESSION_ID || undefined;
}

export function copilotHome(env: NodeJS.ProcessEnv): string {
  return resolve(env.COPILOT_HOME || join(homeOf(env), ".copilot"));
}

export function sessionFolder(env: NodeJS.ProcessEnv, sessionId: string): string {
  return join(copilotHome(env), "session-state", sessionId);
}

/** Copilot unpacks its updates into a cache. These variables let a Copilot with another home run the person's release. */
export function copilotCacheEnv(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const caches: Partial<Record<NodeJS.Platform, string>> = {
    darwin: join(homeOf(env), "Library", "Caches"),
    win32: env.LOCALAPPDATA,
  };
  const usual = join(caches[process.platform] ?? (env.XDG_CACHE_HOME || join(homeOf(env), ".cache")), "copilot");
  return {
    COPILOT_PKG_CACHE_HOME: env.COPILOT_PKG_CACHE_HOME || env.COPILOT_CACHE_HOME || usual,
    // With updates off, Copilot would ignore the cache and run the release that was first installed.
    COPILOT_AUTO_UPDATE: env.COPILOT_AUTO_UPDATE ?? "true",
  };
}

function homeOf(env: NodeJS.ProcessEnv): string {
  return (process.platform === "win32" ? env.USERPROFILE : env.HOME) || homedir();
}

// The hooks that fire on every tool call test for these folders in the shell, and start Node only if one is there.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { userFiles } from "../../agent/copilot/config-files";
import { copilotHome } from "../../agent/copilot/environment";
import type { Flag } from "../../agent/copilot/hook-files";
import { codeOf, namesIn } from "../../store/files";

export const FLAGS: readonly Flag[] = ["turns", "brakes"];
/** Every hook of a turn raises its flag again, so one this old was left by a Copilot that was killed. */
const ABANDONED_MS = 12 * 3_600_000;

export function isRaised(env: NodeJS.ProcessEnv, flag: Flag, sessionId: string): boolean {
  return existsSync(flagPath(env, flag, sessionId));
}

export function raise(env: NodeJS.ProcessEnv, flag: Flag, sessionId: string): void {
  const path = flagPath(env, flag, sessionId);
  for (;;) {
    try {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, "");
      return;
    } catch (error) {
      // Another session removed the folder as it left.
      if (codeOf(error) !== "ENOENT" || !existsSync(userFiles(copilotHome(env)).own)) throw error;
    }
  }
}

/** Notes a permission request, and says whether a hook has raised the flag since the last: a denied call fires none. */
export function followsFinishedCall(env: NodeJS.ProcessEnv, sessionId: string): boolean {
  const path = flagPath(env, "turns", sessionId);
  const finished = statSync(path).size === 0;
  writeFileSync(path, "asked");
  return finished;
}

/** Lowers this session's flags, and any that were abandoned. */
export function lowerFlags(env: NodeJS.ProcessEnv, sessionId: string, flags: readonly Flag[] = FLAGS): void {
  for (const flag of flags) {
    const own = flagPath(env, flag, sessionId);
    const folder = dirname(own);
    for (const path of namesIn(folder).map((name) => join(folder, name))) {
      const raisedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (path === own || Date.now() - raisedAt > ABANDONED_MS) rmSync(path, { force: true });
    }
    try {
      rmdirSync(folder);
    } catch {
      // Another session still needs it, or it was never there.
    }
  }
}

function flagPath(env: NodeJS.ProcessEnv, flag: Flag, sessionId: string): string {
  const name = createHash("sha256").update(sessionId).digest("hex").slice(0, 32);
  return join(userFiles(copilotHome(env)).own, flag, name);
}

import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { UsageError } from "../../goal/errors";
import type { CopilotArgs } from "./arguments";
import { sessionFolder } from "./environment";
import { transcriptPath } from "./transcript";

/** The real path of the folder that a session works in, which `/cd`, `--resume` and `--worktree` all change. */
export function sessionCwd(env: NodeJS.ProcessEnv, sessionId: string): string | undefined {
  const cwd = sessionField(env, sessionId, "cwd");
  return cwd === undefined ? undefined : realPath(cwd);
}

/** The id of the session that a command line chooses, if any. A headless run needs it before Copilot starts. */
export function chosenSession(args: CopilotArgs, cwd: string, env: NodeJS.ProcessEnv): string | undefined {
  if (args.sessionId !== null || !args.resumes) return args.sessionId ?? undefined;
  const wanted = args.resumeName?.toLowerCase();
  if (wanted === undefined && !args.continues)
    throw new UsageError("With no screen there is no session to pick. Use --continue, or --resume=NAME or an id.");
  const fitting = usedSessions(env).filter(
    (id) =>
      sessionCwd(env, id) === cwd &&
      (wanted === undefined || id.startsWith(wanted) || sessionField(env, id, "name")?.toLowerCase() === wanted),
  );
  if (wanted !== undefined && fitting.length > 1)
    throw new UsageError(`--resume=${args.resumeName} fits several sessions. Give one id: ${fitting.join(", ")}`);
  if (fitting.length > 0) return fitting[0];
  const [which, flag] = wanted === undefined ? ["", "--continue"] : [` "${args.resumeName}"`, "--resume"];
  throw new UsageError(`Copilot has no session${which} in ${cwd}. Leave out ${flag} to start a new one.`);
}

/** The sessions that have a transcript, the last used first. */
function usedSessions(env: NodeJS.ProcessEnv): string[] {
  try {
    return readdirSync(dirname(sessionFolder(env, "any")), { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .map(({ name: id }) => ({ id, at: statSync(transcriptPath(env, id), { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
      .filter(({ at }) => at > 0)
      .sort((a, b) => b.at - a.at)
      .map(({ id }) => id);
  } catch {
    return [];
  }
}

function sessionField(env: NodeJS.ProcessEnv, sessionId: string, key: "cwd" | "name"): string | undefined {
  try {
    const workspace = readFileSync(join(sessionFolder(env, sessionId), "workspace.yaml"), "utf8");
    const [, scalar] = new RegExp(`^${key}: (.+?)\\r?$`, "m").exec(workspace) ?? [];
    return scalar === undefined ? undefined : unquoted(scalar);
  } catch {
    return undefined;
  }
}

/** A folder that no longer exists cannot be resolved, so its path is returned as it is. */
function realPath(folder: string): string {
  try {
    return realpathSync.native(folder);
  } catch {
    return folder;
  }
}

function unquoted(scalar: string): string {
  if (scalar.startsWith('"')) return JSON.parse(scalar);
  return scalar.startsWith("'") ? scalar.slice(1, -1).replaceAll("''", "'") : scalar;
}

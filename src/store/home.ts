import { lstatSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import envPaths from "env-paths";
import { GoalError, UsageError } from "../goal/errors";
import { oneLine } from "../goal/text";
import { isRunning, processTag } from "../process/processes";
import { customHome } from "./custom-home";
import { explainWriteFailure, makePrivateDir, namesIn } from "./files";

export interface RuntimeDir {
  dir: string;
  socket: string;
  /** Makes the folder again, after something else has removed it. */
  restore(): void;
  remove(): void;
}

// macOS allows 103 bytes in a socket's path; the process's folder and the socket's name take up to 40.
const MAX_RUNTIME_BASE_BYTES = 63;

/** Returns the folder where all goals are kept, which the first write creates. */
export function stateHome(env: NodeJS.ProcessEnv = process.env): string {
  return customHome(env) ?? envPaths("goal-shell", { suffix: "" }).data;
}

export function goalsDir(home: string): string {
  return join(home, "goals");
}

export function goalDir(home: string, id: string): string {
  if (!isGoalId(id)) throw new UsageError(`"${oneLine(id, 60)}" is not a goal id. \`goalctl list\` shows the ids.`);
  return join(goalsDir(home), id);
}

export function isGoalId(text: string): boolean {
  return /^\w[\w.-]{0,127}$/.test(text);
}

/** Makes a private folder for this process, with a path for its socket, and removes the folders of dead processes. */
export function makeRuntimeDir(): RuntimeDir {
  const base = makeRuntimeBase();
  try {
    for (const name of namesIn(base)) {
      if (!isRunning(name)) rmSync(join(base, name), { recursive: true, force: true });
    }
    const dir = mkdtempSync(join(base, `${processTag()}-`));
    const socket = process.platform === "win32" ? `\\\\.\\pipe\\goal-shell-${basename(dir)}` : join(dir, "s");
    const restore = (): void => makePrivateDir(join(makeRuntimeBase(), basename(dir)));
    return { dir, socket, restore, remove: () => rmSync(dir, { recursive: true, force: true }) };
  } catch (error) {
    throw explainWriteFailure(error, base);
  }
}

function makeRuntimeBase(): string {
  const uid = process.getuid?.();
  const name = `goal-shell-${uid ?? "run"}`;
  const fits = uid === undefined || Buffer.byteLength(join(tmpdir(), name)) <= MAX_RUNTIME_BASE_BYTES;
  const base = resolve(fits ? tmpdir() : "/tmp", name);
  makePrivateDir(base);
  const stat = lstatSync(base);
  if (uid !== undefined && (!stat.isDirectory() || stat.uid !== uid || (stat.mode & 0o077) !== 0)) {
    throw new GoalError(`${base} is not a private folder of yours. Remove it, or set TMPDIR to another folder.`);
  }
  return base;
}

import {
  closeSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { GoalError, messageOf } from "../goal/errors";

export const PRIVATE_FILE = 0o600;
export const PRIVATE_DIR = 0o700;
const IN_USE = ["EPERM", "EACCES", "EBUSY"];
const IN_USE_TRIES = 40;
const IN_USE_WAIT_MS = 25;

export function makePrivateDir(path: string): void {
  try {
    mkdirSync(path, { recursive: true, mode: PRIVATE_DIR });
  } catch (error) {
    throw explainWriteFailure(error, path);
  }
}

/** Readers see the old file or the new one, never a part. `fill` writes to the descriptor that it is given. */
export function replaceFile(path: string, fill: string | ((fd: number) => void), { durable = true } = {}): void {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    withFile(draft, "w", (fd) => {
      if (typeof fill === "string") writeFileSync(fd, fill);
      else fill(fd);
      if (durable) fsyncSync(fd);
    });
    renameOver(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
  if (durable) syncDir(dirname(path));
}

/** Windows refuses to replace a file while a reader or a virus scanner has it open, which is never for long. */
export function renameOver(from: string, to: string): void {
  for (let tries = 1; ; tries++) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      if (process.platform !== "win32" || tries === IN_USE_TRIES || !IN_USE.includes(codeOf(error) ?? "")) throw error;
      sleepSync(IN_USE_WAIT_MS);
    }
  }
}

export function sleepSync(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

export function withFile<Result>(path: string, flags: string, use: (fd: number) => Result): Result {
  const fd = openSync(path, flags, PRIVATE_FILE);
  try {
    return use(fd);
  } finally {
    closeSync(fd);
  }
}

/** Makes a new or renamed entry survive a power cut. */
export function syncDir(path: string): void {
  try {
    withFile(path, "r", fsyncSync);
  } catch {
    // Windows and some network file systems cannot sync a folder.
  }
}

/** Returns the names in a folder; none when there is no such folder. */
export function namesIn(path: string): string[] {
  try {
    return readdirSync(path);
  } catch (error) {
    if (isMissing(error)) return [];
    throw new GoalError(`Cannot read the folder ${path} (${codeOf(error)}). Check its owner and permissions.`);
  }
}

/** Returns a value that changes whenever the file is written or replaced, or undefined when there is no such file. */
export function fileStamp(path: string): string | undefined {
  try {
    const stat = statSync(path, { throwIfNoEntry: false });
    return stat && `${stat.size}:${stat.ino}:${stat.ctimeMs}`;
  } catch (error) {
    return isMissing(error) ? undefined : "unreadable";
  }
}

/** A cache only saves time, so one that is missing or damaged reads as undefined. */
export function readCache(path: string): unknown {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch {
    return undefined;
  }
}

export function writeCache(path: string, value: unknown): void {
  try {
    replaceFile(path, JSON.stringify(value), { durable: false });
  } catch {
    // Reading goals must still work on a full or read-only disk.
  }
}

export function explainWriteFailure(error: unknown, path: string): unknown {
  const code = codeOf(error);
  if (code === undefined) return error;
  const remedy = ["ENOSPC", "EDQUOT", "EFBIG"].includes(code)
    ? `the disk is full or a size limit was reached (${code}). Nothing that was saved is lost. Free some space (\`goalctl prune\` removes old goals) and try again`
    : `${messageOf(error).split(",")[0]}. Make it writable, or set GOAL_SHELL_HOME to a folder that is`;
  return new GoalError(`Cannot write to ${path}: ${remedy}.`, { cause: error });
}

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function isMissing(error: unknown): boolean {
  return codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR";
}

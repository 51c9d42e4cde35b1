import { existsSync, readdirSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** What Copilot says of a shell at the end of a tool's result. */
export interface ShellNote {
  key: string;
  running: boolean;
  /** A detached shell outlives Copilot, which does not wait for it. */
  detached: boolean;
  exitCode: number | null;
}

const RUNNING =
  /<command (?:started in (?:detached )?background with shellId: (.+?)(?:\. You will .*)?|with shellId: (.+?) (?:is still running|moved to background).*)>$/;
const ENDED =
  /<(?:(?:detached command with )?shellId: (.+) completed with exit code (-?\d+)|(?:detached )?command with id: (.+) stopped)>$/;
const PID_FILE = /^copilot-detached-(.+)-(\d{13})-[\da-f-]{36}\.pid$/;

/** Only the last line of a result is Copilot's own. The lines before it are the command's output. */
export function readShellNote(output: string): ShellNote | undefined {
  const note = output.slice(output.lastIndexOf("\n") + 1);
  const running = RUNNING.exec(note);
  const ended = ENDED.exec(note);
  const id = running?.[1] ?? running?.[2] ?? ended?.[1] ?? ended?.[3];
  if (id === undefined) return undefined;
  const detached = running?.[0].includes(" in detached background ") ?? false;
  return { key: shellKey(id), running: running !== null, detached, exitCode: ended?.[2] ? Number(ended[2]) : null };
}

export function shellKey(shellId: string): string {
  return `shell:${shellId}`;
}

/** Copilot notes a detached shell's process id and exit code in temporary files, named by the shell and its start time. */
export function runsDetached(env: NodeJS.ProcessEnv, key: string, since: number): boolean {
  const folder = env.TMPDIR || tmpdir();
  try {
    const [newest] = readdirSync(folder)
      .flatMap((name) => {
        const [, id = "", startedAt] = PID_FILE.exec(name) ?? [];
        return shellKey(id) === key && Number(startedAt) <= since ? { name, startedAt: Number(startedAt) } : [];
      })
      .sort((a, b) => b.startedAt - a.startedAt);
    if (newest === undefined) return false;
    const path = join(folder, newest.name);
    // Signal 0 sends nothing. It only throws when there is no such process.
    return !existsSync(path.replace(/pid$/, "exit")) && process.kill(Number(readFileSync(path, "utf8")), 0);
  } catch {
    return false;
  }
}

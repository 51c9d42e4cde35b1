import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { signalGroup } from "../../process/kill-tree";
import { runSystemTool } from "../../process/processes";

const COPILOT_SHELL = /^\S*bash --norc --noprofile /;

/**
 * Ends the commands that a killed Copilot left running, before they can change files behind a proof. Each leads a
 * process group and has that Copilot's socket in its environment. Detached commands and daemons are meant to outlive
 * Copilot, so they are spared.
 */
export function endLeftoverShells(socket: string): void {
  if (process.platform === "win32") return;
  const mark = `GOAL_SHELL_SOCKET=${socket}`;
  for (const pid of process.platform === "linux" ? shellsInProc(mark) : shellsInPs(mark)) signalGroup(pid, "SIGKILL");
}

function shellsInProc(mark: string): number[] {
  const isShell = (pid: number): boolean => {
    const read = (name: string): string => readFileSync(`/proc/${pid}/${name}`, "utf8");
    const group = Number(
      read("stat")
        .replace(/^.*\) /s, "")
        .split(" ")[2],
    );
    if (group !== pid || !read("environ").split("\0").includes(mark)) return false;
    const command = read("cmdline").replaceAll("\0", " ");
    if (COPILOT_SHELL.test(command)) return true;
    // bash replaces itself with a lone command. Unlike a daemon, that command still writes to Copilot.
    return !command.includes("__copilot_watchdog") && /^(?:pipe|socket):/.test(readlinkSync(`/proc/${pid}/fd/1`));
  };
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => {
      try {
        return pid > 0 && isShell(pid);
      } catch {
        // It has ended, or it is another user's.
        return false;
      }
    });
}

/** With `-E`, the `ps` of macOS prints each process's environment after its command. */
function shellsInPs(mark: string): number[] {
  const table = runSystemTool("ps", ["-x", "-E", "-ww", "-o", "pid=", "-o", "pgid=", "-o", "command="]);
  return [...table.matchAll(/^ *(\d+) +\1 (.*)$/gm)]
    .filter(([, , command = ""]) => COPILOT_SHELL.test(command) && `${command} `.includes(` ${mark} `))
    .map(([, pid]) => Number(pid));
}

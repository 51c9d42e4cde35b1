import { existsSync, readFileSync } from "node:fs";

const HAS_PROC = process.platform === "linux" && existsSync("/proc/self/stat");
// `ps` gives start times in whole seconds.
export const START_TIME_SLACK_MS = 1000;
const TICK_MS = 10;
// Start times are cached, since each look-up starts `ps` or PowerShell and callers ask many times a second.
const START_TIME_KEPT_MS = 5000;
const startTimes = new Map<number, { startedAt: number; until: number }>();

/**
 * Makes a tag, `<pid>-<stamp>`, that still names this process after its pid is reused. With /proc the stamp is the boot
 * id and the start time. Elsewhere it is the current time, which needs no `ps`: a process that reuses the pid starts
 * later.
 */
export function processTag(pid: number = process.pid): string {
  return `${pid}-${HAS_PROC ? (readProc(pid)?.stamp ?? "gone") : Date.now()}`;
}

export function pidOf(tag: string): number {
  return Number(/^\d+(?=-)/.exec(tag)?.[0] ?? 0);
}

export function isRunning(tag: string): boolean {
  const pid = pidOf(tag);
  const stamp = tag.split("-")[1];
  if (pid <= 0) return false;
  if (HAS_PROC) return readProc(pid)?.stamp === stamp;
  if (!pidExists(pid)) return false;
  const startedAt = startTimeOf(pid);
  return startedAt === undefined ? pidExists(pid) : startedAt <= Number(stamp) + START_TIME_SLACK_MS;
}

export function isDescendantOf(pid: number): boolean {
  const parents = HAS_PROC ? undefined : listParents();
  const seen = new Set<number>();
  let ancestor: number | undefined = process.ppid;
  while (ancestor !== undefined && ancestor > 0 && !seen.has(ancestor)) {
    if (ancestor === pid) return true;
    seen.add(ancestor);
    ancestor = parents ? parents.get(ancestor) : readProc(ancestor)?.parent;
  }
  return false;
}

export function descendantsOf(pid: number): number[] {
  const parents = listParents();
  const family = new Set([pid]);
  for (const member of family) for (const [child, parent] of parents) if (parent === member) family.add(child);
  return [...family].slice(1);
}

/** When the leader of the process's group started, or the process itself if that has ended. Not for Windows. */
export function groupStartedAt(pid: number): number | undefined {
  const leader = HAS_PROC ? readProc(pid)?.group : Number(runSystemTool("ps", ["-o", "pgid=", "-p", String(pid)]));
  return (leader && processStartedAt(leader)) || processStartedAt(pid);
}

export function processStartedAt(pid: number): number | undefined {
  if (!HAS_PROC) return startTimeOf(pid);
  const ticks = readProc(pid)?.ticks;
  return ticks && Date.now() - Number.parseFloat(readOrEmpty("/proc/uptime")) * 1000 + ticks * TICK_MS;
}

/** Returns a system program's output, or an empty string when it fails. */
export function runSystemTool(program: string, args: string[]): string {
  // The module is loaded here because `goalctl status` never needs it on Linux.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const env = { ...process.env, LC_ALL: "C", TZ: "UTC" };
  return spawnSync(program, args, { encoding: "utf8", env, timeout: 10_000, windowsHide: true }).stdout?.trim() ?? "";
}

let bootId: string | undefined;

function readProc(pid: number): { stamp: string; parent: number; group: number; ticks: number } | undefined {
  const stat = readOrEmpty(`/proc/${pid}/stat`);
  // The program's name comes in brackets, and may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  if (stat === "" || fields[0] === "Z" || fields[0] === "X") return undefined;
  bootId ??= readOrEmpty("/proc/sys/kernel/random/boot_id").slice(0, 8);
  return {
    stamp: `${bootId}.${fields[19]}`,
    parent: Number(fields[1]),
    group: Number(fields[2]),
    ticks: Number(fields[19]),
  };
}

function readOrEmpty(path: string): string {
  try {
    return readFileSync(path, "latin1");
  } catch {
    return "";
  }
}

function pidExists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

function startTimeOf(pid: number): number | undefined {
  if (pid === process.pid) return performance.timeOrigin;
  const known = startTimes.get(pid);
  if (known !== undefined && known.until > Date.now()) return known.startedAt;
  const startedAt = askStartTime(pid);
  if (startedAt !== undefined) startTimes.set(pid, { startedAt, until: Date.now() + START_TIME_KEPT_MS });
  return startedAt;
}

function askStartTime(pid: number): number | undefined {
  const text =
    process.platform === "win32"
      ? powershell(
          `(Get-CimInstance Win32_Process -Filter 'ProcessId=${pid}').CreationDate.ToUniversalTime().ToString('o')`,
        )
      : runSystemTool("ps", ["-o", "lstart=", "-p", String(pid)]).replace(/.$/, "$& UTC");
  return Date.parse(text) || undefined;
}

function listParents(): Map<number, number> {
  const table =
    process.platform === "win32"
      ? powershell("Get-CimInstance Win32_Process | ForEach-Object { '{0} {1}' -f $_.ProcessId, $_.ParentProcessId }")
      : runSystemTool("ps", ["-A", "-o", "pid=", "-o", "ppid="]);
  return new Map([...table.matchAll(/(\d+) +(\d+)/g)].map(([, pid, parent]) => [Number(pid), Number(parent)]));
}

function powershell(script: string): string {
  return runSystemTool("powershell.exe", ["-NoProfile", "-NonInteractive", "-Command", script]);
}

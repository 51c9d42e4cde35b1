import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { basename, dirname, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isInside } from "./is-inside";
import { killTree } from "./kill-tree";
import { isDescendantOf, isRunning, pidOf, processTag, runSystemTool } from "./processes";

/** A process that listens on a TCP port, or that works for a server on this machine, as a queue's worker does. */
export interface Server {
  pid: number;
  command: string;
  cwd: string;
  ports: number[];
  /** Only Linux shows this. */
  watchesFiles: boolean;
  /** Its variables, over those of its parents, since a program that sets its own title loses them. */
  env: NodeJS.ProcessEnv;
}

/** A server may have data to save. */
const GRACE_MS = 5000;
const POLL_MS = 25;
const [LISTENING, CONNECTED] = ["0A", "01"];
const LOOPBACK_IN_PROC = /^(0{16}FFFF0000)?\w{6}7F:|^0{24}01000000:/;

/** Lists this user's servers, apart from this process and those that started it. Windows shows none. */
export function listServers(): Server[] {
  const servers = process.platform === "linux" ? inProc() : process.platform === "win32" ? [] : byLsof();
  return servers.filter(({ pid }) => pid !== process.pid && !isDescendantOf(pid));
}

export function runsIn(folder: string, { cwd, command }: Server): boolean {
  return isInside(folder, cwd) || command.includes(folder + sep);
}

/** Copilot sets COPILOT_CLI only for commands, the person's `!` commands among them, and not for MCP servers. */
export function isAgentsCommand(env: NodeJS.ProcessEnv): boolean {
  return env.COPILOT_CLI === "1" && env.GOAL_SHELL_CHECK === undefined;
}

/** Whose agent started a process with these variables: that of this goal-shell, of another, or of one that has ended. */
export function hostOf({ GOAL_SHELL_SOCKET: socket }: NodeJS.ProcessEnv): "this" | "other" | "ended" | undefined {
  if (!socket) return undefined;
  const tag = basename(dirname(socket));
  return !isRunning(tag) ? "ended" : pidOf(tag) === process.pid ? "this" : "other";
}

export async function endServer({ pid }: Server): Promise<void> {
  const [tag, deadline] = [processTag(pid), performance.now() + 2 * GRACE_MS];
  const exited = (async (): Promise<void> => {
    while (isRunning(tag) && performance.now() < deadline) await sleep(POLL_MS);
  })();
  await killTree(pid, { graceMs: GRACE_MS, exited });
  await exited;
}

function inProc(): Server[] {
  const sockets = new Map<string, number[]>();
  for (const line of ["tcp", "tcp6"].flatMap((name) => attempt(() => read("net", name).split("\n"), []))) {
    const [, local = "", remote = "", state, , , , , , inode] = line.trim().split(/\s+/);
    if (state === LISTENING) sockets.set(`socket:[${inode}]`, [Number.parseInt(local.split(":")[1] ?? "", 16)]);
    else if (state === CONNECTED && LOOPBACK_IN_PROC.test(remote)) sockets.set(`socket:[${inode}]`, []);
  }
  const describe = (pid: number): Server[] => {
    const files = readdirSync(`/proc/${pid}/fd`).map((fd) => attempt(() => readlinkSync(`/proc/${pid}/fd/${fd}`), ""));
    if (!files.some((file) => sockets.has(file))) return [];
    const ports = [...new Set(files.flatMap((file) => sockets.get(file) ?? []))];
    const command = read(pid, "cmdline").replaceAll("\0", " ").trim();
    const watchesFiles = files.includes("anon_inode:inotify");
    return [{ pid, command, ports, watchesFiles, cwd: readlinkSync(`/proc/${pid}/cwd`), env: inheritedEnv(pid) }];
  };
  const pids = sockets.size === 0 ? [] : readdirSync("/proc").map(Number).filter(Boolean);
  return pids.flatMap((pid) => attempt(() => describe(pid), []));
}

function inheritedEnv(pid: number): NodeJS.ProcessEnv {
  const own = variablesIn(attempt(() => read(pid, "environ").split("\0"), []));
  const parent = Number(attempt(() => /^PPid:\s*(\d+)/m.exec(read(pid, "status"))?.[1], "0"));
  return own.PATH === undefined && parent > 1 ? { ...inheritedEnv(parent), ...own } : own;
}

/** `lsof -F` prints a field a line, after a letter. With `-E`, the `ps` of macOS adds the variables to the command. */
function byLsof(): Server[] {
  return runSystemTool("lsof", ["-nP", "-iTCP", "-sTCP:LISTEN,ESTABLISHED", "-Fn"])
    .split(/^p/m)
    .flatMap((fields) => {
      const pid = Number.parseInt(fields, 10);
      const ports = [...new Set([...fields.matchAll(/^n[^>\n]*:(\d+)$/gm)].map(([, port]) => Number(port)))];
      if (ports.length === 0 && !/->(127\.|\[::1\])/.test(fields)) return [];
      const ps = (...flags: string[]): string =>
        runSystemTool("ps", [...flags, "-ww", "-o", "command=", "-p", `${pid}`]);
      const env = variablesIn(ps("-E").split(" "));
      const cwd = /^n(.*)/m.exec(runSystemTool("lsof", ["-a", "-d", "cwd", "-Fn", "-p", `${pid}`]))?.[1] ?? "";
      return { pid, command: ps(), ports, watchesFiles: false, cwd, env };
    });
}

function variablesIn(entries: readonly string[]): NodeJS.ProcessEnv {
  const pairs = entries.map((entry) => /^(\w+)=(.*)$/s.exec(entry)?.slice(1)).filter((pair) => pair !== undefined);
  return Object.fromEntries(pairs);
}

function read(folder: string | number, name: string): string {
  return readFileSync(`/proc/${folder}/${name}`, "utf8");
}

/** A process may end at any moment, or be another user's. */
function attempt<Value>(work: () => Value, otherwise: Value): Value {
  try {
    return work();
  } catch {
    return otherwise;
  }
}

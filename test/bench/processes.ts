// What Linux's /proc says of a running process.
import { readdirSync, readFileSync } from "node:fs";

const read = (pid: number, name: string) => readFileSync(`/proc/${pid}/${name}`, "utf8");
const field = (text: string, name: string) => Number(new RegExp(`^${name}:\\s*(\\d+)`, "m").exec(text)[1]);
const threads = (pid: number) => readdirSync(`/proc/${pid}/task`).map((id) => `task/${id}`);

export function cpuMs(pid: number) {
  return threads(pid).reduce((sum, thread) => sum + Number.parseInt(read(pid, `${thread}/schedstat`), 10) / 1e6, 0);
}

/** In MB. `own` leaves out the pages of Node's binary and libraries, which all Node processes share. */
export function memory(pid: number) {
  const status = read(pid, "status");
  const [resident, own, peak] = ["VmRSS", "RssAnon", "VmHWM"].map((name) => field(status, name) / 1024);
  return { resident, own, peak };
}

export function bytesRead(pid: number) {
  return field(read(pid, "io"), "rchar");
}

/** The descendant whose command line ends with `script`. */
export function descendant(pid: number, script: string): number | undefined {
  if (read(pid, "cmdline").endsWith(`${script}\0`)) return pid;
  return childrenOf(pid)
    .map((child) => descendant(child, script))
    .find(Boolean);
}

/** Every process whose environment holds this text. */
export function processesOf(text: string) {
  return readdirSync("/proc").filter((pid) => {
    try {
      return /^\d+$/.test(pid) && read(Number(pid), "environ").includes(text);
    } catch {
      return false;
    }
  });
}

export function childrenOf(pid: number) {
  return threads(pid)
    .flatMap((thread) => read(pid, `${thread}/children`).match(/\d+/g) ?? [])
    .map(Number);
}

import { setTimeout as sleep } from "node:timers/promises";
import { descendantsOf, runSystemTool } from "./processes";

export interface KillOptions {
  signal?: NodeJS.Signals;
  graceMs?: number;
  /**
   * For a program that ends its own children, as Copilot does: this settles when the program has exited.
   * Only its process group is then signalled, and it is not killed if it exits in time.
   */
  exited?: Promise<unknown>;
}

/** This is enough for a test runner to remove its containers and temporary files. */
const GRACE_MS = 300;

/** Asks a running process and everything that it started to end, and kills them after the grace period. */
export async function killTree(pid: number, options: KillOptions = {}): Promise<void> {
  const { graceMs = GRACE_MS, exited } = options;
  if (process.platform === "win32") return signalGroup(pid, "SIGKILL");
  // A child may have moved to a process group of its own.
  const children = exited === undefined ? descendantsOf(pid) : [];
  const signalAll = (signal: NodeJS.Signals): void => {
    signalGroup(pid, signal);
    for (const child of children) send(child, signal);
  };
  signalAll(options.signal ?? "SIGTERM");
  const timer = new AbortController();
  const isLate = await new Promise<boolean>((resolve) => {
    sleep(graceMs, true, timer).then(resolve, () => {});
    void exited?.then(() => resolve(false));
  });
  timer.abort();
  if (isLate) signalAll("SIGKILL");
}

/** Kills what is left in the process group of a process that has exited. */
export function killLeftovers(pid: number): void {
  if (process.platform !== "win32") send(-pid, "SIGKILL");
}

/**
 * Signals the process group that `pid` leads, or the process alone if it leads none.
 * Windows has no signals, so there the whole tree is ended at once.
 */
export function signalGroup(pid: number, signal: NodeJS.Signals): void {
  if (process.platform === "win32") runSystemTool("taskkill", ["/pid", String(pid), "/t", "/f"]);
  else if (!send(-pid, signal)) send(pid, signal);
}

function send(target: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(target, signal);
  } catch {
    // It has ended already.
    return false;
  }
}

import { setTimeout as sleep } from "node:timers/promises";

/** Time for a runner that was told to end to remove its containers and temporary files. */
const GRACE_MS = 300;

/** Ends the group that `pid` leads. While the command still runs, also its children in groups of their own. */
export async function killTree(pid: number, running: boolean): Promise<void> {
  const { execa } = await import("execa");
  if (process.platform === "win32") {
    if (running) await execa("taskkill", ["/pid", String(pid), "/t", "/f"], { reject: false });
    return;
  }
  const targets = [-pid];
  if (running) {
    const { stdout } = await execa("ps", ["-A", "-o", "pid=", "-o", "ppid="], { reject: false });
    targets.push(...descendants(pid, stdout ?? ""));
    send(targets, "SIGTERM");
    await sleep(GRACE_MS);
  }
  send(targets, "SIGKILL");
}

function descendants(pid: number, table: string): number[] {
  const rows = table.split("\n").map((row) => row.trim().split(/\s+/).map(Number));
  const family = new Set([pid]);
  for (const parent of family) {
    for (const [child, itsParent] of rows) if (itsParent === parent && child !== undefined) family.add(child);
  }
  return [...family].slice(1);
}

function send(targets: readonly number[], signal: NodeJS.Signals): void {
  for (const target of targets) {
    try {
      process.kill(target, signal);
    } catch {
      // It has ended already.
    }
  }
}

import { rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { GoalError } from "../goal/errors";
import { killLeftovers, killTree } from "../process/kill-tree";
import { isRunning, pidOf, processTag } from "../process/processes";
import { explainWriteFailure, makePrivateDir, namesIn, PRIVATE_FILE } from "./files";
import { holderOf, tryLock } from "./lock";

export { isDescendantOf } from "../process/processes";

export interface Owner {
  pid: number;
  socket: string;
}

export interface Claim {
  /** Notes a Copilot process, so that it can be ended if this one dies. */
  recordChild(pid: number): void;
  forgetChild(pid: number): void;
  release(): void;
}

/** A process that a dead owner left behind gets this long to save its session after SIGTERM. */
const GRACE_MS = 3000;

export function claimGoal(dir: string, { socket }: { socket: string }): Claim {
  makePrivateDir(dir);
  const attempt = tryLock(join(dir, "owner"), socket);
  if ("holder" in attempt) {
    throw new GoalError(
      `Goal ${basename(dir)} is already being run by process ${attempt.holder.pid}. Use it there, or end that process first.`,
    );
  }
  const records = new Map<number, string>();
  const forgetChild = (pid: number): void => {
    const path = records.get(pid);
    if (path !== undefined) rmSync(path, { force: true });
    records.delete(pid);
  };
  return {
    recordChild(pid): void {
      forgetChild(pid);
      records.set(pid, writeChildRecord(dir, pid));
    },
    forgetChild,
    release(): void {
      for (const pid of records.keys()) forgetChild(pid);
      attempt.lock.release();
    },
  };
}

export function ownerOf(dir: string): Owner | undefined {
  const holder = holderOf(join(dir, "owner"));
  return holder && { pid: holder.pid, socket: holder.note };
}

/** Ends the processes that dead owners left, with their groups, and counts them. Works before or after `claimGoal`. */
export async function endOrphans(dir: string, graceMs: number = GRACE_MS): Promise<number> {
  const folder = join(dir, "children");
  const abandoned = namesIn(folder).filter((name) => !isRunning(name.split("-of-")[1] ?? ""));
  const orphans = abandoned.filter((name) => pidOf(name) > 1 && pidOf(name) !== process.pid && isRunning(name));
  await Promise.all(orphans.map((tag) => endOrphan(tag, graceMs)));
  for (const name of abandoned) rmSync(join(folder, name), { force: true });
  return orphans.length;
}

function writeChildRecord(dir: string, pid: number): string {
  const path = join(dir, "children", `${processTag(pid)}-of-${processTag()}`);
  makePrivateDir(join(dir, "children"));
  try {
    writeFileSync(path, "", { mode: PRIVATE_FILE });
  } catch (error) {
    throw explainWriteFailure(error, dir);
  }
  return path;
}

async function endOrphan(tag: string, graceMs: number): Promise<void> {
  const exited = waitForExit(tag, graceMs + GRACE_MS);
  await killTree(pidOf(tag), { graceMs, exited });
  killLeftovers(pidOf(tag));
  await exited;
}

async function waitForExit(tag: string, timeoutMs: number): Promise<void> {
  const deadline = performance.now() + timeoutMs;
  while (isRunning(tag) && performance.now() < deadline) await sleep(25);
}

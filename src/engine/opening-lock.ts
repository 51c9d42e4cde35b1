import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { GoalError } from "../goal/errors";
import { makePrivateDir } from "../store/files";
import { tryLock } from "../store/lock";

const RETRY_MS = 25;
const LONGEST_WAIT_MS = 30_000;

/** Looks for a goal and opens it as one step, so that runs which start at the same instant find the same goal. */
export async function oneOpeningAtATime<Result>(home: string, open: () => Result | Promise<Result>): Promise<Result> {
  // The lock that `goalctl open` takes too.
  const lock = join(home, "opening", "lock");
  makePrivateDir(dirname(lock));
  for (const deadline = performance.now() + LONGEST_WAIT_MS; ; await sleep(RETRY_MS)) {
    const attempt = tryLock(lock);
    if ("lock" in attempt) {
      try {
        return await open();
      } finally {
        attempt.lock.release();
      }
    }
    if (performance.now() > deadline) {
      throw new GoalError(`Process ${attempt.holder.pid} is still opening a goal. Wait for it, or end it.`);
    }
  }
}

import { join } from "node:path";
import { GoalError } from "../goal/errors";
import { sleepSync } from "./files";
import { type Lock, tryLock } from "./lock";

/** A write takes milliseconds, so one holder that keeps the lock this long is stopped or hung. */
export const LOCK_TIMEOUT_MS = 10_000;
const HELD = "held";

/**
 * Waits for the right to write a goal's journal. While a lock taken with `toHold` is held, other writers fail at once.
 */
export function takeWriteLock(dir: string, { toHold = false, timeoutMs = LOCK_TIMEOUT_MS } = {}): Lock {
  let waitingOn = "";
  let deadline = 0;
  for (;;) {
    const attempt = tryLock(join(dir, "lock"), toHold ? HELD : "");
    if ("lock" in attempt) return attempt.lock;
    const { name, pid, note } = attempt.holder;
    if (note === HELD) {
      throw new GoalError(`Process ${pid} is now running this goal, so nothing was written. Try again.`);
    }
    if (name !== waitingOn) {
      waitingOn = name;
      deadline = performance.now() + timeoutMs;
    } else if (performance.now() > deadline) {
      throw new GoalError(
        `Process ${pid} keeps ${dir} locked, so nothing was written. Resume or end it, then try again.`,
      );
    }
    sleepSync(2 + Math.random() * 18);
  }
}

/** The time and the timers of the engine and the loop, so that a test can run hours in milliseconds. */
export interface Clock {
  now(): number;
  /** How long the machine has been asleep since this process began. */
  sleptMs(): number;
  /** Calls `then` once, after `ms`. The result cancels it. */
  after(ms: number, then: () => void): () => void;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  // The monotonic clock stands still during sleep, and the wall clock does not.
  sleptMs: () => Date.now() - performance.timeOrigin - performance.now(),
  after(ms, then): () => void {
    const timer = setTimeout(then, ms);
    return () => clearTimeout(timer);
  },
};

/** Waits for `work`, but no longer than `ms`. */
export function within(ms: number, work: Promise<void>): Promise<void> {
  return new Promise((resolve, reject) => {
    const cancel = systemClock.after(ms, resolve);
    work.then(resolve, reject).finally(cancel);
  });
}

/** Resolves after `ms`, or as soon as `signal` aborts. */
export function sleep(clock: Clock, ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      cancel();
      signal.removeEventListener("abort", wake);
      resolve();
    };
    const cancel = clock.after(signal.aborted ? 0 : ms, wake);
    signal.addEventListener("abort", wake);
  });
}

/** The time and the timers of the engine and the loop, so that a test can run hours in milliseconds. */
export interface Clock {
  now(): number;
  /** Calls `then` once, after `ms`. The result cancels it. */
  after(ms: number, then: () => void): () => void;
}

export const systemClock: Clock = {
  now: () => Date.now(),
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

/** The time and the timers of the engine and the loop, so that a test can run hours in milliseconds. */
export interface Clock {
  now(): number;
  /** How long the machine has been asleep since this process began. */
  sleptMs(): number;
  /** Calls `then` once, after `ms`. The result cancels it. */
  after(ms: number, then: () => void): () => void;
}

const BEAT_MS = 2000;
/** No work holds up the event loop for this long, so a longer gap between two beats was sleep. */
const LONGEST_BEAT_MS = 20_000;
let lastBeat: number | undefined;
let skippedMs = 0;

/** Measures time spent awake. Linux's monotonic clock stands still during sleep; those of macOS and Windows run on. */
export function awakeMs(): number {
  const now = performance.now();
  if (process.platform === "linux") return now;
  if (lastBeat === undefined) setInterval(awakeMs, BEAT_MS).unref();
  else if (now - lastBeat > LONGEST_BEAT_MS) skippedMs += now - lastBeat;
  lastBeat = now;
  return now - skippedMs;
}

/** Its timers count only time spent awake. */
export const systemClock: Clock = {
  now: () => Date.now(),
  sleptMs: () => Date.now() - performance.timeOrigin - awakeMs(),
  after: (ms, then) => afterAwake(ms, then, true),
};

/** Like `AbortSignal.timeout`, but it counts only time spent awake. */
export function timeoutSignal(ms: number): AbortSignal {
  const timeout = new AbortController();
  afterAwake(ms, () => timeout.abort(), false);
  return timeout.signal;
}

function afterAwake(ms: number, then: () => void, keepsProcessAlive: boolean): () => void {
  const due = awakeMs() + ms;
  let timer: NodeJS.Timeout;
  const wait = (left: number): void => {
    timer = setTimeout(() => (due - awakeMs() > BEAT_MS ? wait(due - awakeMs()) : then()), left);
    if (!keepsProcessAlive) timer.unref();
  };
  wait(ms);
  return () => clearTimeout(timer);
}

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

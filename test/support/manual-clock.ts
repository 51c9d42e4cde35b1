import { setImmediate as nextTick } from "node:timers/promises";

/** A clock whose time moves only in `run`, straight from one timer to the next. */
export function manualClock() {
  let now = Date.parse("2026-01-01");
  let slept = 0;
  const timers = new Set<{ at: number; fire: () => void }>();
  return {
    now: () => now,
    sleptMs: () => slept,
    /** The machine sleeps: the time moves on, and the timers stand still. */
    sleep(ms) {
      now += ms;
      slept += ms;
      for (const timer of timers) timer.at += ms;
    },
    after(ms, fire) {
      const timer = { at: now + Math.max(0, ms), fire };
      timers.add(timer);
      return () => void timers.delete(timer);
    },
    /** Fires timers until `done` holds. It throws if that takes longer than `mostMs` of this clock's time. */
    async run(done: () => boolean, mostMs = 24 * 3_600_000) {
      const deadline = now + mostMs;
      for (await nextTick(); !done(); await nextTick()) {
        const [next] = [...timers].sort((a, b) => a.at - b.at);
        if (next === undefined || next.at > deadline) throw new Error("The wait never ended.");
        timers.delete(next);
        now = next.at;
        next.fire();
      }
    },
  };
}

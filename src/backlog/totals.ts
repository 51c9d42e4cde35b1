import type { Context } from "./context";
import { creditsOf, type Ending, totalLimitReached } from "./schedule";

/** A run that is killed loses at most this much of its running time from the count. */
const RECORD_EVERY_MS = 3000;

/** Counts the credits and the running time of a whole backlog. */
export class Totals {
  #recordedAt = performance.now();

  constructor(readonly context: Context) {}

  /** Time spent `idle`, waiting for the person, does not count. */
  keepTime({ now = false, idle = false } = {}): void {
    const ms = Math.round(performance.now() - this.#recordedAt);
    if (!now && !idle && ms < RECORD_EVERY_MS) return;
    this.#recordedAt += ms;
    if (!idle) this.context.journal.append({ type: "time-passed", ms });
  }

  limitReached(): Ending | undefined {
    const { journal, goals } = this.context;
    const { backlog } = journal;
    const items = backlog.totalCredits === null ? [] : [...backlog.items.values()];
    const credits = items.reduce((sum, item) => sum + creditsOf(item, goals.of), 0);
    return totalLimitReached(backlog, credits, performance.now() - this.#recordedAt);
  }
}

import { conclusion } from "../goal/audit";
import { awakeMs } from "../process/clock";
import type { Item } from "./backlog";
import type { Context } from "./context";
import { creditsOf, type Ending, MOST_MISSES, repeatedMiss, totalLimitReached } from "./schedule";

/** A run that is killed loses at most this much of its running time from the count. */
const RECORD_EVERY_MS = 3000;
/** At a total limit, an accepted claim gets this long to be sealed, since that costs less than asking for it again. */
const SEALING_MS = 30_000;

/** Counts a run's time and credits, and decides when the run ends and which items must stop for that. */
export class Bounds {
  ending: Ending | undefined;
  #endedAt = 0;
  #recordedAt = awakeMs();

  constructor(
    readonly context: Context,
    readonly signal: AbortSignal,
  ) {}

  /** Time spent `idle`, waiting for the person, does not count. */
  countTime({ now = false, idle = false } = {}): void {
    const ms = Math.round(awakeMs() - this.#recordedAt);
    if (!now && !idle && ms < RECORD_EVERY_MS) return;
    this.#recordedAt += ms;
    if (!idle) this.context.journal.append({ type: "time-passed", ms });
  }

  /** The first reason stands, except that a row of misses gives way to one that stops the running items too. */
  end(ending: Ending | undefined): void {
    if (ending === undefined || (this.ending !== undefined && this.ending.outcome !== "review")) return;
    this.ending = ending;
    this.#endedAt = awakeMs();
  }

  /** Landing costs no credits, so only the person or an error holds it back. */
  allows(step: "run" | "land"): boolean {
    if (step === "land") return this.stopAsked() === undefined && this.ending?.outcome !== "error";
    this.checkTotals();
    const cause = repeatedMiss(this.context.journal.backlog);
    const reason = `Stopped: ${MOST_MISSES} items in a row did not land, for the same cause (${cause}).`;
    if (cause !== undefined) this.end({ outcome: "review", reason });
    return this.ending === undefined;
  }

  stopAsked(): string | undefined {
    const asked = this.context.journal.backlog.stopAsked ? "Stopped by you." : undefined;
    const reason = this.signal.aborted ? String(this.signal.reason) : asked;
    if (reason !== undefined) this.end({ outcome: "interrupted", reason });
    return reason;
  }

  checkTotals(): void {
    const { journal, goals } = this.context;
    const { backlog } = journal;
    const items = backlog.totalCredits === null ? [] : [...backlog.items.values()];
    const credits = items.reduce((sum, item) => sum + creditsOf(item, goals.of), backlog.credits);
    this.stopAsked();
    this.end(totalLimitReached(backlog, credits, awakeMs() - this.#recordedAt));
  }

  isOutOfTime(): boolean {
    const { totalTime, activeMs } = this.context.journal.backlog;
    return totalTime !== null && activeMs >= totalTime;
  }

  /** Why a running item must stop now, if it must. */
  reasonToStop(item: Item): string | undefined {
    const stopped = item.skipped ? "You skipped it." : this.stopAsked();
    if (stopped !== undefined || this.ending === undefined || this.ending.outcome === "review") return stopped;
    const goal = this.context.goals.of(item);
    const isSealing = goal?.status === "active" && goal.claim !== null && conclusion(goal) !== undefined;
    const mayFinish = goal?.status === "complete" || (isSealing && awakeMs() - this.#endedAt < SEALING_MS);
    return mayFinish ? undefined : this.ending.reason;
  }
}

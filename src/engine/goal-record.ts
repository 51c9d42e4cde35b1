import { EventEmitter } from "node:events";
import { GoalError, messageOf } from "../goal/errors";
import type { GoalEvent, NewEvent } from "../goal/events";
import { apply, fold } from "../goal/fold";
import type { Goal } from "../goal/goal";
import { isFinal, type Outcome } from "../goal/records";
import { redact } from "../goal/redact";
import { type GoalView, type Live, NOT_LIVE } from "../goal/view";
import { viewOf } from "../goal/view-of";
import type { Journal } from "../store/journal";

/** Frequent, acknowledged to nobody, and found again in the transcript or not missed: not worth a sync each. */
const LIGHT_EVENTS: ReadonlySet<GoalEvent["type"]> = new Set([
  "called",
  "looked",
  "files-moved",
  "heartbeat",
  "snapshot",
  "spent",
]);

/** One goal's journal, its folded state, and what is happening to it now. */
export class GoalRecord extends EventEmitter<{ event: [GoalEvent]; change: [] }> {
  readonly goal: Goal;
  readonly journal: Journal;
  #live: Live = NOT_LIVE;
  #untilStopped = new AbortController();

  constructor(journal: Journal) {
    super();
    this.journal = journal;
    this.goal = fold(journal.readNew());
  }

  /** Aborts when the goal next stops or completes: whatever was being done for it must end. */
  get signal(): AbortSignal {
    return this.#untilStopped.signal;
  }

  /** The goal's own folder in the state home. */
  get dir(): string {
    return this.journal.dir;
  }

  get live(): Live {
    return this.#live;
  }

  view(): GoalView {
    const warnings = [...this.#live.warnings, ...this.journal.problems];
    return viewOf(this.goal, { ...this.#live, warnings });
  }

  show(change: Partial<Live>): void {
    const next = { ...this.#live, ...change };
    if (JSON.stringify(next) === JSON.stringify(this.#live)) return;
    this.#live = next;
    this.emit("change");
  }

  warn(warning: string, stands: boolean = true): void {
    const { warnings } = this.#live;
    if (warnings.includes(warning) === stands) return;
    this.show({ warnings: stands ? [...warnings, warning] : warnings.filter((other) => other !== warning) });
  }

  append(...events: NewEvent[]): void {
    this.decide(
      () => events,
      events.some(({ type }) => !LIGHT_EVENTS.has(type)),
    );
  }

  /** Appends what `decide` makes of the latest state, with no other writer in between. */
  decide(decide: (goal: Goal) => NewEvent[], durable: boolean = true): void {
    const events = this.journal.transact(
      (unseen) => {
        for (const event of unseen) apply(this.goal, event);
        const at = Date.now();
        return decide(this.goal).map((event) => ({ ...event, at }));
      },
      { durable },
    );
    if (events.length === 0) return;
    for (const event of events) apply(this.goal, event);
    if (events.some(({ type }) => type === "stopped" || type === "completed")) this.abortWork();
    for (const event of events) this.emit("event", event);
    this.emit("change");
  }

  /** Stops an active goal. One that has stopped already keeps its first reason. */
  halt({ outcome, reason }: { outcome: Outcome; reason: string }): void {
    this.decide((goal) => (goal.status === "active" ? [{ type: "stopped", outcome, reason: redact(reason) }] : []));
  }

  /** Pauses the goal over a fault of our own, even one that keeps the journal from being written. */
  fail(error: unknown): void {
    const stop = { outcome: "error", reason: messageOf(error) } as const;
    try {
      this.halt(stop);
    } catch {
      Object.assign(this.goal, { status: "paused", ...stop });
      this.abortWork();
      this.emit("change");
    }
  }

  /** Ends the checks, the Inspector and the loop, if any is running. */
  abortWork(): void {
    const stopped = this.#untilStopped;
    this.#untilStopped = new AbortController();
    this.#live = { ...this.#live, waiting: null, running: null, inspecting: null };
    stopped.abort();
  }

  requireOpen(): void {
    const { id, status } = this.goal;
    if (isFinal(status)) throw new GoalError(`Goal ${id} is ${status} and cannot change. Open a new goal.`);
  }
}

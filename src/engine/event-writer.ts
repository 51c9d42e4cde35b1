import { type Stop, StopError, stopFor } from "../goal/causes";
import { messageOf } from "../goal/errors";
import type { GoalEvent, NewEvent } from "../goal/events";
import { apply, fold } from "../goal/fold";
import type { Goal, GoalState } from "../goal/goal";
import { redact } from "../goal/redact";
import type { Clock } from "../process/clock";
import type { Journal } from "../store/journal";
import { LiveRecord } from "./goal-record";

/** These are frequent, and losing one in a power cut does no harm, so they are not synced to disk one by one. */
const UNSYNCED_EVENTS: ReadonlySet<GoalEvent["type"]> = new Set([
  "agent-said",
  "called",
  "looked",
  "files-moved",
  "heartbeat",
  "snapshot",
  "spent",
]);

/** A smaller difference between the two clocks is only the wall clock being corrected. */
const SHORTEST_SLEEP_MS = 2000;

/** Appends events to a goal's journal and folds them into its state. Only the parts of the engine hold one. */
export class EventWriter {
  readonly record: LiveRecord;
  readonly goal: Goal;
  readonly clock: Clock;
  /** The same object as `goal`. Only here can it be changed. */
  readonly #state: GoalState;
  readonly #journal: Journal;
  #sleptMs: number;

  constructor(journal: Journal, clock: Clock) {
    this.#state = fold(journal.readNew());
    this.goal = this.#state;
    this.record = new LiveRecord(this.goal, journal);
    this.clock = clock;
    this.#journal = journal;
    this.#sleptMs = clock.sleptMs();
  }

  /** Records that the machine has slept, if it has, so that the time does not count towards any limit. */
  noteSleep(): void {
    const ms = Math.round(this.clock.sleptMs() - this.#sleptMs);
    if (ms < SHORTEST_SLEEP_MS) return;
    this.#sleptMs += ms;
    if (this.goal.status === "active") this.append({ type: "slept", ms });
  }

  append(...events: NewEvent[]): void {
    const durable = events.some(({ type }) => !UNSYNCED_EVENTS.has(type));
    this.decide(() => events, durable);
  }

  /** Appends what `decide` makes of the latest state, with no other process writing in between. */
  decide(decide: (goal: Goal) => NewEvent[], durable: boolean = true): void {
    const { goal, record } = this;
    this.noteSleep();
    const events = this.#journal.transact(
      (unseen) => {
        for (const event of unseen) apply(this.#state, event);
        const at = this.clock.now();
        return decide(goal).map((event) => ({ ...event, at }));
      },
      { durable },
    );
    if (events.length === 0) return;
    for (const event of events) apply(this.#state, event);
    if (events.some(({ type }) => type === "stopped" || type === "completed")) record.abortWork();
    for (const event of events) record.emit("event", event);
    record.emit("change");
  }

  /** Stops an active goal. One that has stopped already keeps its first reason. */
  stop(stop: Stop): void {
    this.decide(({ status }) => (status === "active" ? [{ ...stop, reason: redact(stop.reason) }] : []));
  }

  /** Pauses the goal over an error, even one that keeps the journal from being written. */
  fail(error: unknown): void {
    const stop = error instanceof StopError ? error.stop : stopFor("error", messageOf(error));
    try {
      this.stop(stop);
    } catch {
      apply(this.#state, { ...stop, at: this.clock.now() });
      this.record.abortWork();
      this.record.emit("change");
    }
  }
}

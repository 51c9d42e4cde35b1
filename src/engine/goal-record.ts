import { EventEmitter } from "node:events";
import { GoalError } from "../goal/errors";
import type { GoalEvent } from "../goal/events";
import type { Goal } from "../goal/goal";
import { isFinal } from "../goal/records";
import { type GoalView, type Live, NOT_LIVE } from "../goal/view";
import { viewOf } from "../goal/view-of";
import type { Journal } from "../store/journal";

/** One goal's state, and what is happening to it now, to read and to watch. */
export type GoalRecord = Pick<
  LiveRecord,
  "goal" | "dir" | "signal" | "live" | "warnings" | "view" | "requireOpen" | "on" | "off" | "removeAllListeners"
>;

/** Says what a goal is busy with or waiting for, and warns. None of it is stored. */
export type Display = Pick<LiveRecord, "show" | "warn">;

/** Only the parts of the engine hold the record whole. */
export class LiveRecord extends EventEmitter<{ event: [GoalEvent]; change: [] }> {
  readonly goal: Goal;
  readonly dir: string;
  readonly #problems: readonly string[];
  #live: Live = NOT_LIVE;
  #untilStopped = new AbortController();

  constructor(goal: Goal, journal: Journal) {
    super();
    this.goal = goal;
    this.dir = journal.dir;
    this.#problems = journal.problems;
  }

  /** Aborts when the goal next stops or completes, which ends whatever was being done for it. */
  get signal(): AbortSignal {
    return this.#untilStopped.signal;
  }

  get live(): Live {
    return this.#live;
  }

  /** The live warnings, and any damage found in the journal. */
  get warnings(): string[] {
    return [...this.#live.warnings, ...this.#problems];
  }

  view(): GoalView {
    return viewOf(this.goal, { ...this.#live, warnings: this.warnings });
  }

  show(change: Partial<Live>): void {
    const next = { ...this.#live, ...change };
    if (JSON.stringify(next) === JSON.stringify(this.#live)) return;
    this.#live = next;
    this.emit("change");
  }

  /** Shows a warning, or takes it away when `stands` is false. */
  warn(warning: string, stands: boolean = true): void {
    const { warnings } = this.#live;
    if (warnings.includes(warning) === stands) return;
    this.show({ warnings: stands ? [...warnings, warning] : warnings.filter((other) => other !== warning) });
  }

  abortWork(): void {
    const stopped = this.#untilStopped;
    this.#untilStopped = new AbortController();
    this.#live = { ...this.#live, waiting: null, longWait: null, running: null, experiment: null, inspecting: null };
    stopped.abort();
  }

  requireOpen(): void {
    const { id, status } = this.goal;
    if (isFinal(status))
      throw new GoalError(`Goal ${id} is ${status} and cannot change. Open a new goal.`, { refusals: ["goal-closed"] });
  }
}

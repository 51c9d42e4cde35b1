import { conclusion } from "../goal/audit";
import type { Stop } from "../goal/causes";
import type { EventOf } from "../goal/events";
import { limitReached, passOverdue } from "../policy/limits";
import type { EventWriter } from "./event-writer";

/** One model call. `key` is the same each time that it is reported. */
export type ModelCall = Omit<EventOf<"spent">, "at" | "type">;

const TICK_MS = 1000;
const HEARTBEAT_MS = 30_000;

export class Spending {
  readonly #writer: EventWriter;

  constructor(writer: EventWriter) {
    this.#writer = writer;
  }

  /** Counts a model call, unless it has been counted before. */
  add({ key, credits, tokens, source, pass }: ModelCall): void {
    if (this.#writer.goal.spend.spentKeys.has(key)) return;
    this.#writer.append({ type: "spent", key, credits, tokens, source, pass });
  }

  /** Keeps the active time running, and calls `onTick` every second, until the result is called. */
  countTime(onTick: () => void = () => {}): () => void {
    const { clock } = this.#writer;
    const tick = (): void => {
      cancel = clock.after(TICK_MS, tick);
      try {
        this.recordTimeIfDue();
        onTick();
      } catch (error) {
        this.#writer.fail(error);
      }
    };
    let cancel = clock.after(TICK_MS, tick);
    return () => cancel();
  }

  /** `workedMs` is how long the agent is known to have worked while no process kept the time. */
  recordTimeIfDue(workedMs?: number): void {
    if (this.#writer.goal.status === "active" && this.#unrecordedMs >= HEARTBEAT_MS) this.recordTime(workedMs);
  }

  recordTime(workedMs?: number): void {
    this.#writer.append({ type: "heartbeat", workedMs });
  }

  /** The credit or time limit, if it has been reached by now. */
  limitReached(): Stop | undefined {
    const { goal } = this.#writer;
    return goal.status === "active" ? limitReached(goal, Math.min(this.#unrecordedMs, HEARTBEAT_MS)) : undefined;
  }

  /** Why the pass must be ended, if it has run over its timeout. */
  passOverdue(turnStartedAt: number): string | null {
    this.#writer.noteSleep();
    return passOverdue(this.#writer.goal, turnStartedAt, this.#writer.clock.now());
  }

  /** Returns whether a limit ends the turn. It also stops the goal, unless all that is left is to seal its claim. */
  enforceLimits(): boolean {
    const limit = this.limitReached();
    if (limit !== undefined && conclusion(this.#writer.goal) === undefined) this.#writer.stop(limit);
    return limit !== undefined;
  }

  get #unrecordedMs(): number {
    this.#writer.noteSleep();
    return this.#writer.clock.now() - this.#writer.goal.times.updatedAt;
  }
}

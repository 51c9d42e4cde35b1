import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../goal/errors";

const CLOSING_MS = 1000;

/** Runs work that nobody waits for. A failure is shown to the person, and never ends Copilot. */
export class Tasks {
  readonly #running = new Set<Promise<unknown>>();
  readonly #closing = new AbortController();

  constructor(private readonly showFailure: (message: string) => void) {}

  /** Aborts when the shell begins to close. */
  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  run(work: () => unknown): void {
    const running = (async () => work())()
      .catch((error: unknown) => this.showFailure(messageOf(error)))
      .finally(() => this.#running.delete(running));
    this.#running.add(running);
  }

  /** Gives running work a moment to end, so that none of it takes a goal after the host has closed. */
  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.race([Promise.all(this.#running), sleep(CLOSING_MS, undefined, { ref: false })]);
  }
}

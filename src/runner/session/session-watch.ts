import type { SessionEvents } from "../../agent/port";
import type { Request } from "../../engine/requests";
import type { Activity, ToolCall } from "../../goal/activity";
import type { Clock } from "../../process/clock";
import { type PendingCall, SessionState } from "./session-state";

/** `call` is the one that a `tool-end` ends. */
export type OnActivity = (activity: Activity, call: ToolCall | undefined) => void;

/** A wait also looks again this often, in case a change raised no event. */
const RECHECK_MS = 500;
/** Copilot writes its transcript in batches, at most 630 ms late as measured on a loaded machine. */
const TRANSCRIPT_LAG_MS = 3000;

export class SessionWatch {
  readonly state: SessionState;
  readonly #events: SessionEvents;
  readonly #clock: Clock;
  readonly #onActivity: OnActivity;
  readonly #waiters = new Set<() => void>();
  readonly #answered = new WeakSet<PendingCall>();
  readonly #unwatch: () => void;

  constructor(events: SessionEvents, clock: Clock, onActivity: OnActivity, state: SessionState = new SessionState()) {
    this.state = state;
    this.#events = events;
    this.#clock = clock;
    this.#onActivity = onActivity;
    // A read that fails here fails again for whoever next waits on it, and is reported there.
    this.#unwatch = events.watch(() => void this.catchUp().catch(() => {}));
  }

  get exists(): boolean {
    return this.#events.exists;
  }

  get offset(): number {
    return this.#events.offset;
  }

  async catchUp(): Promise<void> {
    let any = false;
    await this.#events.each((activity) => {
      const call = activity.kind === "tool-end" ? this.state.pending.get(activity.callId)?.call : undefined;
      this.state.follow(activity);
      any = true;
      this.#onActivity(activity, call);
    });
    if (any) this.wake();
  }

  /** Has every wait test its condition again, after a change outside the transcript. */
  wake(): void {
    for (const waiter of [...this.#waiters]) waiter();
  }

  /** Resolves with true once `condition` holds, or with false after `ms`. Rejects when `signal` aborts. */
  async until(
    condition: () => boolean,
    { ms = Infinity, signal }: { ms?: number; signal?: AbortSignal },
  ): Promise<boolean> {
    const deadline = this.#clock.now() + ms;
    for (;;) {
      signal?.throwIfAborted();
      if (condition()) return true;
      if (this.#clock.now() >= deadline) return false;
      const woken = await this.#nextWake(Math.min(RECHECK_MS, deadline - this.#clock.now()), signal);
      if (!woken) await this.catchUp();
    }
  }

  /** The transcript is written late. This waits for a hook's own line, which comes after all that led up to the hook. */
  async reachHook(stamp: number): Promise<void> {
    await this.catchUp();
    await this.until(() => this.state.lastHookStamp >= stamp, { ms: TRANSCRIPT_LAG_MS });
  }

  /** Waits for the transcript to show a call that is known to be under way, and resolves with all that fit. */
  async reachCall(fits: (pending: PendingCall) => boolean): Promise<PendingCall[]> {
    // A call that was dealt with stays pending until its end is written, and must not stand in for the next one.
    const unanswered = (pending: PendingCall): boolean => pending.call.role === "shell" || !this.#answered.has(pending);
    const candidates = (): PendingCall[] => [...this.state.pending.values()].filter(fits).filter(unanswered);
    await this.catchUp();
    await this.until(() => candidates().length > 0, { ms: TRANSCRIPT_LAG_MS });
    const found = candidates();
    if (found[0] !== undefined) this.#answered.add(found[0]);
    return found;
  }

  /** Subagents share the main agent's tools; only the transcript says who made a call. */
  async isFromSubagent({ via, verb }: Pick<Request, "via" | "verb">): Promise<boolean> {
    const calls = await this.reachCall(({ call }) =>
      via === "tool" ? call.role === "goal" && call.name.endsWith(verb) : call.role === "shell",
    );
    const named = calls.filter(({ call }) => call.command?.includes("goalctl") ?? true);
    return (named.length > 0 ? named : calls).some((pending) => pending.subagent);
  }

  close(): void {
    this.#unwatch();
  }

  #nextWake(ms: number, signal: AbortSignal | undefined): Promise<boolean> {
    return new Promise((resolve) => {
      const settle = (woken: boolean): void => {
        cancel();
        this.#waiters.delete(wake);
        signal?.removeEventListener("abort", wake);
        resolve(woken);
      };
      const wake = (): void => settle(true);
      const cancel = this.#clock.after(ms, () => settle(false));
      this.#waiters.add(wake);
      signal?.addEventListener("abort", wake);
    });
  }
}

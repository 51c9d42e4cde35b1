import { Transcript, transcriptPath } from "../../agent/copilot/transcript";
import type { Request } from "../../engine/requests";
import type { Activity, ToolCall } from "../../goal/activity";
import { follow, newSessionState, type PendingCall, type SessionState } from "./session-state";

/** `call` is the one that a `tool-end` ends. */
export type OnActivity = (activity: Activity, call: ToolCall | undefined) => void;

/** Events wake a wait at once; this is for what raises none, such as a deadline or a missed file event. */
const RECHECK_MS = 500;
/** Copilot writes its transcript in batches, at most 630 ms late as measured on a loaded machine. */
const TRANSCRIPT_LAG_MS = 3000;

/** Follows one session's transcript, and lets others wait on what it shows. */
export class SessionWatch {
  readonly sessionId: string;
  readonly state: SessionState = newSessionState();
  readonly #transcript: Transcript;
  readonly #onActivity: OnActivity;
  readonly #waiters = new Set<() => void>();
  readonly #answered = new WeakSet<PendingCall>();
  readonly #unwatch: () => void;

  constructor(sessionId: string, env: NodeJS.ProcessEnv, from: "start" | "end" | number, onActivity: OnActivity) {
    this.sessionId = sessionId;
    this.#onActivity = onActivity;
    this.#transcript = new Transcript(transcriptPath(env, sessionId), { from });
    // A read that fails here fails again for whoever next waits on it, and is reported there.
    this.#unwatch = this.#transcript.watch(() => void this.catchUp().catch(() => {}));
  }

  get offset(): number {
    return this.#transcript.offset;
  }

  async catchUp(): Promise<void> {
    let any = false;
    await this.#transcript.each((activity) => {
      const call = activity.kind === "tool-end" ? this.state.pending.get(activity.callId)?.call : undefined;
      follow(this.state, activity);
      any = true;
      this.#onActivity(activity, call);
    });
    if (any) this.wake();
  }

  /** Something outside the transcript has changed. */
  wake(): void {
    for (const waiter of [...this.#waiters]) waiter();
  }

  /** Resolves with true once `condition` holds, or with false after `ms`. Rejects when `signal` aborts. */
  async until(
    condition: () => boolean,
    { ms = Infinity, signal }: { ms?: number; signal?: AbortSignal },
  ): Promise<boolean> {
    const deadline = Date.now() + ms;
    for (;;) {
      signal?.throwIfAborted();
      if (condition()) return true;
      if (Date.now() >= deadline) return false;
      const woken = await this.#nextWake(Math.min(RECHECK_MS, deadline - Date.now()), signal);
      if (!woken) await this.catchUp();
    }
  }

  /** A hook fires before the transcript has what led up to it. Its own line marks the point where it has. */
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
        clearTimeout(timer);
        this.#waiters.delete(wake);
        signal?.removeEventListener("abort", wake);
        resolve(woken);
      };
      const wake = (): void => settle(true);
      const timer = setTimeout(settle, ms, false);
      this.#waiters.add(wake);
      signal?.addEventListener("abort", wake);
    });
  }
}

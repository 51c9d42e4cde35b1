import { readTodos } from "../../agent/copilot/todos";
import type { Engine } from "../../engine/engine";
import type { FinishedCall } from "../../engine/tool-calls";
import type { Activity, ToolCall } from "../../goal/activity";
import { isFinal } from "../../goal/records";
import type { Conversation } from "../session/conversation";
import { heedSession } from "../session/goal-session";
import type { Countdown } from "./delivery";
import { Loop } from "./loop";

export const TICK_MS = 1000;
export const HEARTBEAT_MS = 30_000;
const NO_HOOKS = "Copilot's hooks are off, so the goal is held by prompts alone, without drift reminders.";
const NO_CREDITS = "This provider reports no credits, so the credit cap cannot work.";

/** A goal that is bound to a live session: it hears what happens there, and brakes it when it must. */
export class HostedGoal {
  readonly engine: Engine;
  readonly talk: Conversation;
  /** The running turn began under the goal, so its cost is the goal's even once the goal has stopped. */
  #ownsTurn = false;
  #driving: Promise<void> | null = null;
  #windingDown: Promise<void> = Promise.resolve();
  readonly #closed = new AbortController();

  constructor(engine: Engine, talk: Conversation) {
    this.engine = engine;
    this.talk = talk;
  }

  get active(): boolean {
    return this.engine.goal.status === "active";
  }

  /** Starts the loop, if the goal is active and it is not running. */
  drive(countdown: Countdown | null): void {
    if (this.#driving !== null || !this.active || this.#closed.signal.aborted) return;
    this.#ownsTurn = true;
    // The loop's first journal write comes back here, so it must not start before it is known to be running.
    this.#driving = Promise.resolve()
      .then(() => (this.active ? this.#runLoop(countdown) : undefined))
      .finally(() => {
        this.#driving = null;
        this.drive(null);
      });
  }

  /** Resolves when the loop has ended, and so has the turn that it left running. */
  async settled(): Promise<void> {
    while (this.#driving !== null) await this.#driving;
    await this.#windingDown;
  }

  async close(): Promise<void> {
    this.#closed.abort();
    this.engine.record.abortWork();
    await this.settled();
    await this.engine.evidence.idle();
  }

  hear(activity: Activity, call: ToolCall | undefined, ours: boolean): void {
    const { engine } = this;
    const { record, goal } = engine;
    if (activity.kind === "usage") {
      if (this.active || (this.#ownsTurn && !activity.compaction)) engine.spend(activity);
      record.warn(
        NO_CREDITS,
        goal.settings.maxCredits !== null && goal.spend.spentKeys.size > 0 && !goal.spend.creditsSeen,
      );
      this.enforceLimits();
    } else if (this.active) this.#hearWhileActive(activity, call, ours);
    else this.#hearWhileStopped(activity, ours);
  }

  /** Counts a finished call, ends the turn if the breaker says so, and returns what should ride on the result. */
  async countCall(finished: FinishedCall): Promise<string[]> {
    const { notes, breaker } = await this.engine.calls.count(finished);
    if (breaker === null || !this.active) return notes;
    this.talk.cutShort ??= breaker;
    await this.talk.brake();
    return [];
  }

  enforceLimits(): void {
    const unrecordedMs = Math.min(Date.now() - this.engine.goal.times.updatedAt, HEARTBEAT_MS);
    if (!this.engine.limitEndsTurn(unrecordedMs) || !this.active || !this.talk.inTurn) return;
    this.talk.cutShort ??= "a limit was reached";
    void this.talk.brake();
  }

  /** Whether a stop of the goal must also end the turn, rather than leave the agent its closing words. */
  get mustBrake(): boolean {
    const { outcome } = this.engine.goal;
    return this.#ownsTurn && (outcome === "exhausted" || outcome === "stalled" || outcome === "error");
  }

  async #runLoop(countdown: Countdown | null): Promise<void> {
    const { record, goal } = this.engine;
    const { signal } = record;
    const ticker = setInterval(() => this.#tick(), TICK_MS);
    try {
      const { sessionId } = this.talk.watch;
      if (goal.sessionId !== sessionId) record.append({ type: "attached", sessionId });
      this.#showTodos();
      await new Loop(this.engine, this.talk).run(countdown);
    } catch (error) {
      if (!signal.aborted) this.engine.record.fail(error);
    } finally {
      clearInterval(ticker);
    }
    if (this.mustBrake && (this.talk.inTurn || this.talk.inBackground)) await this.talk.brake();
    if (goal.outcome === "interrupted") this.talk.releaseStop();
    else await this.talk.letStop();
    this.#restWhenQuiet();
  }

  #tick(): void {
    try {
      const { record, goal } = this.engine;
      if (Date.now() - goal.times.updatedAt >= HEARTBEAT_MS) record.append({ type: "heartbeat" });
      this.enforceLimits();
    } catch (error) {
      this.engine.record.fail(error);
    }
  }

  #hearWhileActive(activity: Activity, call: ToolCall | undefined, ours: boolean): void {
    const { record, calls } = this.engine;
    if (activity.kind === "tool-end" && call !== undefined) {
      calls.observe(call, activity);
      if (call.role === "todo") this.#showTodos();
      // A failed or denied call fires no hook.
      if (activity.ok && this.talk.hooksAlive) return;
      const finished = { call, output: activity.output, failed: !activity.ok, subagent: activity.subagent };
      this.countCall(finished).catch((error: unknown) => this.engine.record.fail(error));
    }
    if (activity.subagent) return;
    if (activity.kind === "prompt") record.warn(NO_HOOKS, !this.talk.hooksAlive);
    heedSession(this.engine, activity, !ours && this.talk.link.hasPerson);
  }

  #hearWhileStopped(activity: Activity, ours: boolean): void {
    const { record, goal } = this.engine;
    if (activity.kind === "prompt" && activity.source === "user" && !ours) this.#ownsTurn = false;
    if (activity.kind === "tool-start" && goal.evidence.idleSince !== null) record.append({ type: "stirred" });
    if (activity.kind === "message" && activity.final && goal.evidence.idleSince === null) this.#restWhenQuiet();

    // The agent gets its closing words, and no more work. The person's own pause leaves the turn to them.
    const worksOn =
      (activity.kind === "tool-start" &&
        activity.call.name !== "task_complete" &&
        activity.at > goal.times.stoppedAt) ||
      (activity.kind === "prompt" && activity.source === "autopilot");
    const leftToPerson = goal.outcome === "interrupted" || goal.outcome === "cancelled";
    if (worksOn && this.#ownsTurn && !leftToPerson) void this.talk.brake();
  }

  /** Whether the stop of a turn that outlived the goal must be kept from turning into another turn. */
  get guardsStop(): boolean {
    return this.#ownsTurn && this.engine.goal.outcome !== "interrupted";
  }

  #restWhenQuiet(): void {
    const { talk, engine } = this;
    const quiet = (): boolean => this.active || (!talk.inTurn && !talk.inBackground);
    this.#windingDown = this.#windingDown
      .then(async () => {
        await talk.watch.until(quiet, { signal: this.#closed.signal });
        await talk.watch.catchUp();
        const { status, evidence } = engine.goal;
        if (!this.active && !isFinal(status) && evidence.idleSince === null) await engine.rest(talk.watch.offset);
      })
      .catch(() => {});
  }

  #showTodos(): void {
    const { record, surroundings } = this.engine;
    readTodos(surroundings.env, this.talk.watch.sessionId).then(
      (todos) => record.show({ todos }),
      () => {},
    );
  }
}

import type { Engine } from "../../engine/engine";
import { oneLine } from "../../goal/text";
import { backoff, passOverdue } from "../../policy/limits";
import { waitBeforePass } from "../../policy/next-step";
import type { Occasion } from "../../prompts/prompts";
import type { Conversation, Failure } from "../session/conversation";
import { type Countdown, Delivery } from "./delivery";

export const BACK_TO_THE_GOAL: Countdown = { text: "Back to the goal", ms: 10_000 };
/** A screen that stays idle this long outweighs a transcript that never closed the turn. */
const IDLE_SCREEN_MS = 15_000;
/** Copilot wakes the agent by itself when background work ends; this is how long it gets to. */
const WAKE_UP_MS = 3000;
/** Each of autopilot's nudges costs a model call, so they cannot fill a long wait. */
const MOST_STOPS_WHILE_WAITING = 3;

/** Runs the loop for one stretch of an active goal: prompt, wait for the stop, judge it, again. */
export class Loop {
  readonly #engine: Engine;
  readonly #talk: Conversation;
  readonly #signal: AbortSignal;
  #outages = 0;
  /** Background work that outlasted its wait, such as a server, and is not waited for again. */
  readonly #outlasted = new Set<string>();

  constructor(engine: Engine, talk: Conversation) {
    this.#engine = engine;
    this.#talk = talk;
    this.#signal = engine.record.signal;
  }

  /** Ends, by returning or by the signal's error, when the goal is no longer active. */
  async run(first: Countdown | null): Promise<void> {
    const { passes, goal } = this.#engine;
    const talk = this.#talk;
    let occasion: Occasion = { kind: "stopped", cutShort: null };
    let countdown = first;
    await this.#engine.prepare();
    for (;;) {
      const { personPrompts } = talk;
      talk.cutShort = null;
      await new Delivery(this.#engine, talk, this.#signal).deliver(occasion, countdown);
      await this.#untilAgentRests();

      const { failure, cutShort, state } = talk;
      if (failure !== null && cutShort === null) {
        talk.failure = null;
        if (await passes.seal()) return;
        countdown = this.#survive(failure);
        occasion = { kind: "interrupted", cause: failure.cause === "crash" ? "a crash" : "an outage" };
        continue;
      }
      this.#outages = 0;
      const next = await passes.judgeStop({
        lastMessage: state.lastMessage,
        taskSummary: state.taskSummary,
        cutShort,
      });
      if (next === undefined) return;
      occasion = next;
      const interval = {
        text: goal.progress.lastWall === null ? "Next pass" : "Met a wall; trying again",
        ms: waitBeforePass(goal),
      };
      countdown = talk.personPrompts > personPrompts && interval.ms < BACK_TO_THE_GOAL.ms ? BACK_TO_THE_GOAL : interval;
    }
  }

  /** Waits out an outage, and stops the goal for anything that waiting cannot mend. */
  #survive({ cause, message }: Failure): Countdown | null {
    const { record } = this.#engine;
    const said = oneLine(message, 400);
    if (cause === "crash") return null;
    if (cause === "outage") {
      this.#outages += 1;
      return { text: "The model is unavailable; trying again", ms: backoff(this.#outages) };
    }
    if (cause === "quota") record.halt({ outcome: "exhausted", reason: `Copilot's quota is spent: ${said}` });
    else if (cause === "sign-in") record.halt({ outcome: "error", reason: signedOut(said) });
    else record.halt({ outcome: "error", reason: cause === "usage" ? said : `Copilot failed: ${said}` });
    this.#signal.throwIfAborted();
    return null;
  }

  /** A stop with background work pending gets a bounded wait, not an audit. */
  async #untilAgentRests(): Promise<void> {
    const { record, goal } = this.#engine;
    const talk = this.#talk;
    const signal = this.#signal;
    const pending = (): string[] => [...talk.state.background].filter((key) => !this.#outlasted.has(key));
    const woken = (): boolean => talk.state.turnOpen || talk.stopPending || talk.link.read().state === "exited";
    await this.#untilTurnEnds();
    const until = Date.now() + goal.settings.checkTimeout;
    for (let stops = 0; pending().length > 0; stops += 1) {
      if (talk.failure !== null || talk.cutShort !== null || goal.claim !== null) break;
      if (talk.link.read().state === "exited") break;
      if (stops >= MOST_STOPS_WHILE_WAITING + pending().length || Date.now() >= until) {
        for (const key of pending()) this.#outlasted.add(key);
        break;
      }
      talk.releaseStop();
      record.show({ waiting: { text: "Waiting for the agent's background work", until, needsPerson: false } });
      await talk.watch.until(() => woken() || pending().length === 0, { ms: until - Date.now(), signal });
      const awake = await talk.watch.until(woken, { ms: pending().length === 0 ? WAKE_UP_MS : 0, signal });
      record.show({ waiting: null });
      talk.nudged = false;
      if (awake) await this.#untilTurnEnds();
    }
  }

  async #untilTurnEnds(): Promise<void> {
    const { record, goal, evidence } = this.#engine;
    const talk = this.#talk;
    const startedAt = Date.now();
    let busyAt = startedAt;
    const ended = (): boolean => {
      const now = Date.now();
      if (talk.link.read().state !== "idle") busyAt = now;
      if (now - busyAt > IDLE_SCREEN_MS) talk.state.turnOpen = false;
      if (!talk.inTurn) return true;

      const [dialog] = talk.state.dialogs.values();
      const text = `Needs you: ${oneLine(dialog ?? "", 200)}`;
      record.show({ waiting: dialog === undefined ? null : { text, until: null, needsPerson: true } });
      const passStartedAt = Math.max(startedAt, Date.parse(goal.progress.pass?.at ?? "") || 0);
      const overdue = evidence.busy ? null : passOverdue(goal, passStartedAt, now);
      if (overdue !== null) {
        talk.cutShort ??= overdue;
        void talk.brake();
      }
      // With no hook to hold it, the agent's stop shows only as autopilot's nudge.
      if (talk.nudged) void talk.brake();
      return false;
    };
    await talk.watch.until(ended, { signal: this.#signal });
    await talk.watch.catchUp();
    this.#signal.throwIfAborted();
    talk.nudged = false;
    record.show({ waiting: null });
  }
}

function signedOut(said: string): string {
  return /copilot login/.test(said) ? said : `Copilot is signed out (${said}) Run \`copilot login\`, then resume.`;
}

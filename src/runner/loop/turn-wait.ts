import { oneLine } from "../../goal/text";
import type { Conversation } from "../session/conversation";
import type { GoalSession } from "../session/goal-session";

/** If the screen stays idle this long, the turn is over even though the transcript never closed it. */
const IDLE_SCREEN_MS = 15_000;
/** Copilot wakes the agent by itself when background work ends, and gets this long to do so. */
const WAKE_UP_MS = 3000;
/** Each of autopilot's nudges costs a model call, so only a few are allowed during a wait. */
const MOST_STOPS_WHILE_WAITING = 3;

/** Waits for the agent's turn to end, and then for its background work. */
export class TurnWait {
  readonly #session: GoalSession;
  readonly #talk: Conversation;
  readonly #signal: AbortSignal;
  /** Background work that outlasted its wait, such as a server. It is not waited for again. */
  readonly #outlasted = new Set<string>();

  constructor(session: GoalSession, talk: Conversation, signal: AbortSignal) {
    this.#session = session;
    this.#talk = talk;
    this.#signal = signal;
  }

  /** A stop with background work pending gets a bounded wait before it is judged. */
  async untilAgentIsIdle(): Promise<void> {
    const { display, goal, clock } = this.#session.engine;
    const talk = this.#talk;
    const signal = this.#signal;
    const pending = (): string[] => this.#jobs().filter((key) => !this.#outlasted.has(key));
    const woken = (): boolean => talk.state.turnOpen || talk.stopPending;
    // Each run of the agent numbers its shells from the start, so a key can come to mean another job.
    const jobs = this.#jobs();
    for (const key of this.#outlasted) if (!jobs.includes(key)) this.#outlasted.delete(key);
    await this.#untilTurnEnds();
    const until = clock.now() + goal.settings.checkTimeout;
    for (let stops = 0; pending().length > 0; stops += 1) {
      if (!this.#session.mayAwaitBackground(talk.state)) break;
      if (stops >= MOST_STOPS_WHILE_WAITING + pending().length || clock.now() >= until) {
        for (const key of pending()) this.#outlasted.add(key);
        break;
      }
      talk.releaseStop();
      display.show({ waiting: { text: "Waiting for the agent's background work", until, needsPerson: false } });
      await talk.watch.until(() => woken() || pending().length === 0, { ms: until - clock.now(), signal });
      const ms = pending().length === 0 ? WAKE_UP_MS : 0;
      const awake = await talk.watch.until(() => woken() || this.#exited, { ms, signal });
      display.show({ waiting: null });
      talk.nudged = false;
      if (awake) await this.#untilTurnEnds();
    }
  }

  get #exited(): boolean {
    return this.#talk.link.read().state === "exited";
  }

  /** An agent that has exited cannot report the end of a detached command, so it is looked for. */
  #jobs(): string[] {
    const { state, agent } = this.#talk;
    if (!this.#exited) return state.jobs;
    for (const [key, since] of state.detached) if (!agent.runsDetached(key, since)) state.detached.delete(key);
    return [...state.detached.keys()];
  }

  async #untilTurnEnds(): Promise<void> {
    const session = this.#session;
    const { display, clock } = session.engine;
    const talk = this.#talk;
    const startedAt = clock.now();
    let busyAt = startedAt;
    const ended = (): boolean => {
      if (talk.link.read().state !== "idle") busyAt = clock.now();
      if (clock.now() - busyAt > IDLE_SCREEN_MS) talk.state.closeTurn();
      if (!talk.inTurn) return true;

      const [dialog] = talk.state.dialogs.values();
      const text = oneLine(dialog ?? "", 200);
      display.show({ waiting: dialog === undefined ? null : { text, until: null, needsPerson: true } });
      session.enforcePassTimeout(startedAt);
      // With hooks off, the agent's stop shows only as autopilot's nudge, so the nudged turn is ended too.
      if (session.cutShort !== null || talk.nudged) void talk.interrupt();
      return false;
    };
    await talk.watch.until(ended, { signal: this.#signal });
    await talk.watch.catchUp();
    this.#signal.throwIfAborted();
    talk.nudged = false;
    display.show({ waiting: null });
  }
}

import { randomUUID } from "node:crypto";
import type { AgentLink, LinkState } from "../../agent/link";
import type { Agent, HookAnswer } from "../../agent/port";
import type { Activity, ToolCall } from "../../goal/activity";
import type { Clock } from "../../process/clock";
import { realPath } from "../../store/paths";
import type { Origin } from "./goal-session";
import type { SessionState } from "./session-state";
import { SessionWatch } from "./session-watch";

export interface Connection {
  agent: Agent;
  link: AgentLink;
  clock: Clock;
}

export type OnHeard = (activity: Activity, call: ToolCall | undefined, origin: Origin) => void;

/** How long an idle Copilot gets to record a prompt before it counts as lost. */
export const ARRIVAL_MS = 8000;
/** How long after our interrupt an abort is taken to be its effect. */
const INTERRUPT_EFFECT_MS = 3000;
/** A prompt's hook fires just before the prompt is recorded. */
const HOOK_TO_PROMPT_MS = 15_000;
/** If the screen looks busy this long after the transcript has closed the turn, the transcript is believed. */
const BUSY_SCREEN_MS = 30_000;

/** Our side of one live session: whose turn it is, the stop that waits for an answer, and interrupts. */
export class Conversation {
  sessionId: string;
  /** Whether the session is one that `startNewSession` chose, which the agent may not have opened yet. */
  sessionIsOurs = false;
  readonly agent: Agent;
  watch: SessionWatch;
  readonly link: AgentLink;
  /** It becomes false once a prompt has gone by without its hook. */
  hooksAlive = true;
  personPrompts = 0;
  nudged = false;
  /** Where `/cd` has taken the session. */
  movedTo: string | null = null;

  #expected: { prompt: string; at: number; onArrival: () => void } | null = null;
  #answerStop: ((reply: HookAnswer) => void) | null = null;
  #refusedStops = 0;
  #lastHookAt = 0;
  #interruptedAt = 0;
  #aborts = 0;
  #looksBusySince: number | null = null;
  #interrupting: Promise<void> | null = null;
  readonly #clock: Clock;
  readonly #onHeard: OnHeard;
  readonly #closed = new AbortController();

  constructor(sessionId: string, { agent, link, clock }: Connection, onHeard: OnHeard) {
    this.sessionId = sessionId;
    this.agent = agent;
    this.link = link;
    this.#clock = clock;
    this.#onHeard = onHeard;
    this.watch = this.#watchSession();
  }

  get state(): SessionState {
    return this.watch.state;
  }

  get stopPending(): boolean {
    return this.#answerStop !== null;
  }

  get canRefuseStop(): boolean {
    return this.stopPending && this.#refusedStops < this.agent.hooks.mostRefusals;
  }

  /** What the link shows, unless it has long looked busy while the transcript shows no work. */
  readLink(): LinkState {
    const shown = this.link.read();
    const hasWork = this.state.turnOpen || this.stopPending || this.inBackground || this.#expected !== null;
    const now = this.#clock.now();
    this.#looksBusySince =
      shown.state === "busy" && this.link.hasPerson && !hasWork ? (this.#looksBusySince ?? now) : null;
    return now - (this.#looksBusySince ?? now) > BUSY_SCREEN_MS ? { ...shown, state: "idle" } : shown;
  }

  get inTurn(): boolean {
    const { state } = this.readLink();
    if (state === "exited" || this.stopPending) return false;
    return this.state.turnOpen || (state === "busy" && !this.inBackground);
  }

  /** A prompt of ours starts its turn some moments before the screen or the transcript shows that. */
  get mayBeWorking(): boolean {
    const isOnItsWay = this.#expected !== null && this.#clock.now() - this.#expected.at < ARRIVAL_MS;
    return this.inTurn || (isOnItsWay && this.link.read().state !== "exited");
  }

  /** Copilot looks busy for as long as background work runs, and takes no prompt. */
  get inBackground(): boolean {
    return this.state.background.size > 0;
  }

  /** Under autopilot, a stop that is let go is not the end: Copilot prompts the agent itself. */
  get wouldNudge(): boolean {
    return this.link.read().mode === "autopilot" && this.state.taskSummary === null;
  }

  noteHook(): void {
    this.#lastHookAt = this.#clock.now();
  }

  expect(prompt: string, onArrival: () => void): void {
    this.#expected = { prompt, at: this.#clock.now(), onArrival };
  }

  /** Whether this is the prompt that we have sent and not yet seen arrive. */
  expects(prompt: string): boolean {
    return this.#expected !== null && this.agent.samePrompt(this.#expected.prompt, prompt);
  }

  /** Keeps Copilot's stop waiting until it is refused or let go. */
  holdStop(): Promise<HookAnswer> {
    this.releaseStop();
    return new Promise((resolve) => {
      this.#answerStop = resolve;
      this.watch.wake();
    });
  }

  refuseStop(reason: string): void {
    this.#refusedStops += 1;
    this.#answer({ refusal: reason });
  }

  releaseStop(): void {
    if (!this.stopPending) return;
    this.#refusedStops = 0;
    this.#answer({});
  }

  /** Lets the stop go, and makes sure that the agent stays stopped. */
  async letStop(): Promise<void> {
    // What the person has queued runs in place of the nudge, and an interrupt would throw it away.
    if (this.stopPending && this.wouldNudge && !this.link.read().queued) await this.interrupt();
    this.releaseStop();
  }

  /** Ends the running turn. Resolves once the interrupt has landed, and keeps trying if it has not. */
  interrupt(): Promise<void> {
    if (this.#interrupting !== null) return this.#interrupting;
    const first = this.#interruptOnce();
    this.#interrupting = first;
    void this.#interruptUntilOver(first)
      .catch(() => {})
      .finally(() => {
        this.#interrupting = null;
      });
    return first;
  }

  /** Leaves the session for an empty one, which the next prompt opens. */
  startNewSession(): void {
    this.releaseStop();
    this.watch.close();
    this.sessionId = randomUUID();
    this.sessionIsOurs = true;
    this.movedTo = null;
    this.#refusedStops = 0;
    this.watch = this.#watchSession();
  }

  close(): void {
    this.releaseStop();
    this.#closed.abort();
    this.watch.close();
  }

  #watchSession(): SessionWatch {
    const { agent, link, sessionId } = this;
    let cwd = agent.folderOf(sessionId);
    return new SessionWatch(agent.events(sessionId, "end"), this.#clock, (activity, call) => {
      if (activity.kind === "prompt") cwd ??= agent.folderOf(sessionId);
      if (activity.kind === "moved") {
        // Copilot reports a new commit or branch in the same way as a new folder.
        if (realPath(activity.cwd) === cwd) return;
        cwd = realPath(activity.cwd);
      }
      this.#onHeard(activity, call, this.#hear(activity) ? "goal-shell" : link.hasPerson ? "person" : "nobody");
    });
  }

  #answer(reply: HookAnswer): void {
    this.#answerStop?.(reply);
    this.#answerStop = null;
  }

  async #interruptOnce(): Promise<void> {
    const aborts = this.#aborts;
    if (this.link.read().state === "busy") {
      this.#interruptedAt = this.#clock.now();
      this.link.interrupt();
      const landed = (): boolean => this.#aborts > aborts || this.link.read().state === "exited";
      await this.watch.until(landed, { ms: INTERRUPT_EFFECT_MS });
    }
    this.releaseStop();
  }

  async #interruptUntilOver(first: Promise<void>): Promise<void> {
    const { personPrompts } = this;
    const aborts = this.#aborts;
    // A turn that the person starts meanwhile is theirs.
    const over = (): boolean => !this.inTurn || this.#aborts > aborts || this.personPrompts > personPrompts;
    await first;
    while (!over()) {
      await this.watch.until(() => over() || this.link.read().state === "busy", { signal: this.#closed.signal });
      if (!over()) await this.#interruptOnce();
    }
  }

  /** Returns whether the activity is our own doing. */
  #hear(activity: Activity): boolean {
    if (activity.subagent) return false;
    switch (activity.kind) {
      case "prompt":
        return this.#hearPrompt(activity);
      case "abort":
        this.#aborts += 1;
        return Math.abs(activity.at - this.#interruptedAt) < INTERRUPT_EFFECT_MS;
      case "moved":
        this.movedTo = realPath(activity.cwd);
        return false;
      default:
        return false;
    }
  }

  #hearPrompt({ at, text, source }: Extract<Activity, { kind: "prompt" }>): boolean {
    this.hooksAlive = this.#lastHookAt >= at - HOOK_TO_PROMPT_MS;
    this.nudged = source === "autopilot";
    const expected = this.#expected;
    if (expected !== null && this.agent.samePrompt(expected.prompt, text)) {
      this.#expected = null;
      expected.onArrival();
      return true;
    }
    if (source === "user") this.personPrompts += 1;
    return false;
  }
}

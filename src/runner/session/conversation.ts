import { type HookReply, MAX_STOP_BLOCKS, NO_OPINION, refuseStop } from "../../agent/copilot/hook-payload";
import { samePrompt } from "../../agent/copilot/prompt-input";
import { sessionCwd } from "../../agent/copilot/sessions";
import type { AgentLink } from "../../agent/port";
import type { Activity, FailureCause, ToolCall } from "../../goal/activity";
import { realPath } from "../../store/paths";
import type { SessionState } from "./session-state";
import { SessionWatch } from "./session-watch";

export interface Failure {
  cause: FailureCause | "usage" | "crash";
  message: string;
}

/** `ours` is set on a prompt that we sent, and on an abort that we caused. */
export type OnTalk = (activity: Activity, call: ToolCall | undefined, ours: boolean) => void;

/** How long after our interrupt an abort is taken to be its effect. */
const INTERRUPT_EFFECT_MS = 3000;
/** A prompt's hook fires just before the prompt is recorded. */
const HOOK_TO_PROMPT_MS = 15_000;

/** Our side of one session: whose turn it is, the stop that waits for an answer, and the brake. */
export class Conversation {
  readonly watch: SessionWatch;
  readonly link: AgentLink;
  /** False once a prompt has gone by without its hook. */
  hooksAlive = true;
  /** How many prompts the person has sent. */
  personPrompts = 0;
  /** What ended the turn, if it did not end by itself. Whoever handles them clears them. */
  failure: Failure | null = null;
  cutShort: string | null = null;
  /** Autopilot began a turn of its own. */
  nudged = false;
  /** Where `/cd` has taken the session. */
  movedTo: string | null = null;

  #expected: { prompt: string; onArrival: () => void } | null = null;
  #answerStop: ((reply: HookReply) => void) | null = null;
  #refusedStops = 0;
  #lastHookAt = 0;
  #interruptedAt = 0;
  #aborts = 0;
  #braking: Promise<void> | null = null;
  readonly #closed = new AbortController();

  constructor(sessionId: string, env: NodeJS.ProcessEnv, link: AgentLink, onTalk: OnTalk) {
    this.link = link;
    let cwd = sessionCwd(env, sessionId);
    this.watch = new SessionWatch(sessionId, env, "end", (activity, call) => {
      if (activity.kind === "prompt") cwd ??= sessionCwd(env, sessionId);
      if (activity.kind === "moved") {
        // Copilot reports a new commit or branch in the same way as a new folder.
        if (realPath(activity.cwd) === cwd) return;
        cwd = realPath(activity.cwd);
      }
      onTalk(activity, call, this.#hear(activity));
    });
  }

  get state(): SessionState {
    return this.watch.state;
  }

  get stopPending(): boolean {
    return this.#answerStop !== null;
  }

  get canRefuseStop(): boolean {
    return this.stopPending && this.#refusedStops < MAX_STOP_BLOCKS;
  }

  /** Whether the agent is at work, or waiting on a dialog in the middle of it. */
  get inTurn(): boolean {
    const { state } = this.link.read();
    if (state === "exited" || this.stopPending) return false;
    return this.state.turnOpen || (state === "busy" && !this.inBackground);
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
    this.#lastHookAt = Date.now();
  }

  expect(prompt: string, onArrival: () => void): void {
    this.#expected = { prompt, onArrival };
  }

  /** Whether this is the prompt that we have sent and not yet seen arrive. */
  expects(prompt: string): boolean {
    return this.#expected !== null && samePrompt(this.#expected.prompt, prompt);
  }

  /** Keeps Copilot's stop waiting until it is refused or let go. */
  holdStop(): Promise<HookReply> {
    this.releaseStop();
    return new Promise((resolve) => {
      this.#answerStop = resolve;
      this.watch.wake();
    });
  }

  refuseStop(reason: string): void {
    this.#refusedStops += 1;
    this.#answer(refuseStop(reason));
  }

  releaseStop(): void {
    if (!this.stopPending) return;
    this.#refusedStops = 0;
    this.#answer(NO_OPINION);
  }

  /** Lets the stop go, and makes sure that the agent stays stopped. */
  async letStop(): Promise<void> {
    if (this.stopPending && this.wouldNudge) await this.brake();
    this.releaseStop();
  }

  /** Ends the running turn. Resolves once the interrupt has landed, and keeps trying if it has not. */
  brake(): Promise<void> {
    if (this.#braking !== null) return this.#braking;
    const first = this.#interruptOnce();
    this.#braking = first;
    void this.#keepBraking(first)
      .catch(() => {})
      .finally(() => {
        this.#braking = null;
      });
    return first;
  }

  close(): void {
    this.releaseStop();
    this.#closed.abort();
    this.watch.close();
  }

  #answer(reply: HookReply): void {
    this.#answerStop?.(reply);
    this.#answerStop = null;
  }

  async #interruptOnce(): Promise<void> {
    const aborts = this.#aborts;
    if (this.link.read().state === "busy") {
      this.#interruptedAt = Date.now();
      this.link.interrupt();
      const landed = (): boolean => this.#aborts > aborts || this.link.read().state === "exited";
      await this.watch.until(landed, { ms: INTERRUPT_EFFECT_MS });
    }
    this.releaseStop();
  }

  async #keepBraking(first: Promise<void>): Promise<void> {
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
      case "failure":
        this.failure = { cause: activity.cause, message: activity.message };
        return false;
      case "moved":
        this.movedTo = realPath(activity.cwd);
        return false;
      default:
        return false;
    }
  }

  #hearPrompt({ at, text, source }: Extract<Activity, { kind: "prompt" }>): boolean {
    this.hooksAlive = this.#lastHookAt >= at - HOOK_TO_PROMPT_MS;
    this.failure = null;
    this.nudged = source === "autopilot";
    const expected = this.#expected;
    if (expected !== null && samePrompt(expected.prompt, text)) {
      this.#expected = null;
      expected.onArrival();
      return true;
    }
    if (source === "user") this.personPrompts += 1;
    return false;
  }
}

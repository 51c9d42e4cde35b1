import type { Engine } from "../../engine/engine";
import type { FinishedCall } from "../../engine/tool-calls";
import type { Activity, ToolCall } from "../../goal/activity";
import { type Countdown, FIRST_PROMPT } from "../../policy/next-step";
import { withSpareCopies } from "../../workspace/copies/pool";
import type { Conversation } from "../session/conversation";
import { GoalSession, type Origin } from "../session/goal-session";
import { LiveTurns } from "./live-turns";
import { runLoop } from "./loop";

const FILES_EVERY_MS = 15_000;
const NEW_CONVERSATION = "Carrying on in a new conversation. The agent is told the goal and which files are changed.";
const NO_HOOKS =
  "Copilot's hooks are off, so the agent is reminded of the goal only between its turns. The goal still runs.";

/** A goal in a live session. It runs the loop while the goal is active, and ends the agent's turn when it must. */
export class HostedGoal {
  readonly engine: Engine;
  readonly session: GoalSession;
  readonly talk: Conversation;
  #looping: Promise<void> | null = null;
  #filesReadAt = 0;
  #windingDown: Promise<void> = Promise.resolve();
  #copiesRemoved: Promise<unknown> = Promise.resolve();
  readonly #closed = new AbortController();

  constructor(engine: Engine, talk: Conversation) {
    this.engine = engine;
    this.session = new GoalSession(engine);
    this.talk = talk;
  }

  get active(): boolean {
    return this.session.active;
  }

  /** A stopped goal may be shown beside another conversation, and what is said there is not about it. */
  get inItsSession(): boolean {
    return this.active || this.engine.goal.sessionId === this.talk.sessionId;
  }

  /** Whether the goal's stop must end the turn at once. After other stops the agent gets its closing words. */
  get mustInterrupt(): boolean {
    const { outcome } = this.engine.goal;
    return this.session.ownsTurn && (outcome === "exhausted" || outcome === "stalled" || outcome === "error");
  }

  /** Starts the loop, if the goal is active and the loop is not running. */
  start(countdown: Countdown | null): void {
    if (this.#looping !== null || !this.active || this.#closed.signal.aborted) return;
    this.session.takeTurn();
    // The loop's first event leads the host to call this again, so the loop is marked as running before it begins.
    this.#looping = Promise.resolve()
      .then(() => (this.active ? this.#run(countdown) : undefined))
      .finally(() => {
        this.#looping = null;
        this.start(null);
      });
    const ended = this.#looping.catch(() => {});
    this.#copiesRemoved = Promise.all([this.#copiesRemoved, withSpareCopies(() => ended)]);
  }

  /** Resolves when the loop has ended, and so has the turn that it left running. */
  async settled(): Promise<void> {
    while (this.#looping !== null) await this.#looping;
    await this.#windingDown;
  }

  async close(): Promise<void> {
    this.#closed.abort();
    this.engine.abortWork();
    await this.settled();
    await this.engine.evidence.idle();
    await this.#copiesRemoved;
  }

  hear(activity: Activity, call: ToolCall | undefined, from: Origin): void {
    const origin = from === "person" && !this.inItsSession ? "nobody" : from;
    const { engine, talk, active } = this;
    const finished = this.session.hear(activity, call, origin);
    if (activity.kind === "usage") this.#enforceLimits();
    else if (!active) this.#hearWhileStopped(activity);
    else if (activity.kind === "prompt" && !activity.subagent) engine.display.warn(NO_HOOKS, !talk.hooksAlive);
    // The person's prompt is normally heard by its hook.
    if (activity.kind === "prompt" && activity.source === "user" && !activity.subagent) {
      const unheard = origin === "person" && !talk.hooksAlive && !activity.midTurn;
      if (unheard) this.session.hearPrompt(activity.text, talk.state).catch((error: unknown) => engine.fail(error));
    }
    if (finished?.call.role === "todo") this.#showTodos();
    // A call is normally counted by its hook, but one that failed or was denied fires none.
    if (finished !== undefined && (finished.failed || !talk.hooksAlive)) {
      this.countCall(finished).catch((error: unknown) => engine.fail(error));
    }
  }

  /** Counts a finished call and ends the turn if that is due. Resolves with the reminders to add to its result. */
  async countCall(finished: FinishedCall): Promise<string[]> {
    const notes = await this.session.countCall({ ...finished, inBackground: this.talk.inBackground });
    if (this.session.cutShort !== null && this.active) await this.talk.interrupt();
    else this.#showFilesIfDue();
    return notes;
  }

  /** Lets the agent stop once the goal has. Autopilot is kept from starting another turn, unless the person paused. */
  async letStop(): Promise<void> {
    if (this.session.ownsTurn && this.engine.goal.outcome !== "interrupted") await this.talk.letStop();
    else this.talk.releaseStop();
  }

  async #run(countdown: Countdown | null): Promise<void> {
    const { engine, talk } = this;
    const { signal } = engine.record;
    const stopCountingTime = engine.spending.countTime(() => this.#enforceLimits());
    try {
      if (engine.goal.sessionId !== talk.sessionId) this.#carryOver();
      this.#showTodos();
      engine.passes.allowNewSessions();
      await runLoop(this.session, new LiveTurns(this.session, talk, signal), { ...FIRST_PROMPT, countdown });
    } catch (error) {
      if (!signal.aborted) engine.fail(error);
    } finally {
      stopCountingTime();
    }
    if (this.mustInterrupt && (talk.inTurn || talk.inBackground)) await talk.interrupt();
    await this.letStop();
    this.#noteWhenIdle();
    this.#windingDown = this.#windingDown
      .then(() => (this.#closed.signal.aborted ? undefined : engine.session.checkAfterStop()))
      .catch(() => {});
  }

  #carryOver(): void {
    const { goal, session } = this.engine;
    const hadConversation = goal.sessionId !== null && goal.progress.passes > 0;
    session.attach(this.talk.sessionId);
    if (hadConversation) session.noteIncident(NEW_CONVERSATION);
  }

  #enforceLimits(): void {
    const { session, talk } = this;
    session.enforceLimits();
    if (session.cutShort !== null && this.active && talk.inTurn) void talk.interrupt();
  }

  #hearWhileStopped(activity: Activity): void {
    const { goal } = this.engine;
    if (activity.kind === "message" && activity.final && goal.evidence.idleSince === null) this.#noteWhenIdle();
    // The agent gets its closing words, and no more work. The person's own pause leaves the turn to them.
    const worksOn =
      (activity.kind === "tool-start" && activity.call.role !== "closing" && activity.at > goal.times.stoppedAt) ||
      (activity.kind === "prompt" && activity.source === "autopilot");
    const leftToPerson = goal.outcome === "interrupted" || goal.outcome === "cancelled";
    if (worksOn && this.session.ownsTurn && !leftToPerson) void this.talk.interrupt();
  }

  #noteWhenIdle(): void {
    const { talk, engine } = this;
    const quiet = (): boolean => this.active || (!talk.inTurn && !talk.inBackground);
    this.#windingDown = this.#windingDown
      .then(async () => {
        await talk.watch.until(quiet, { signal: this.#closed.signal });
        await talk.watch.catchUp();
        if (!this.active && engine.goal.evidence.idleSince === null) await engine.session.noteIdle(talk.watch.offset);
      })
      .catch(() => {});
  }

  /** Lets the pane name the changed files during a long turn. The agent does not wait for it. */
  #showFilesIfDue(): void {
    const { clock, evidence, goal } = this.engine;
    const since = Math.max(this.#filesReadAt, Date.parse(goal.progress.pass?.at ?? "") || 0);
    if (!this.active || !this.talk.link.hasPerson || evidence.busy || clock.now() - since < FILES_EVERY_MS) return;
    this.#filesReadAt = clock.now();
    evidence.between(() => evidence.readFiles()).catch(() => {});
  }

  #showTodos(): void {
    this.talk.agent.todos(this.talk.sessionId).then(
      (todos) => this.engine.display.show({ todos }),
      () => {},
    );
  }
}

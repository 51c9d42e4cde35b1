import type { Engine } from "../../engine/engine";
import type { ModelCall } from "../../engine/spending";
import type { FinishedCall } from "../../engine/tool-calls";
import type { Activity, ToolCall } from "../../goal/activity";
import { audit } from "../../goal/audit";
import { noCreditsWarning, reportsNoCredits } from "../../policy/limits";
import type { Prompt, TurnEnd } from "../../policy/next-step";
import { isOurPrompt } from "../../prompts/steering-text";
import { realPath } from "../../store/paths";
import type { SessionState } from "./session-state";

/** Who caused a prompt or an abort. It is `nobody` where there is no person at the keyboard. */
export type Origin = "goal-shell" | "person" | "nobody";

export type TurnHold = Pick<GoalSession, "ownsTurn" | "cutShort">;

/** Tells the engine what a session's events mean for its goal. A host and plain Copilot's hooks both use it. */
export class GoalSession {
  readonly engine: Engine;
  #ownsTurn: boolean;
  #cutShort: string | null;

  constructor(engine: Engine, { ownsTurn, cutShort }: TurnHold = { ownsTurn: false, cutShort: null }) {
    this.engine = engine;
    this.#ownsTurn = ownsTurn;
    this.#cutShort = cutShort;
  }

  /** The running turn has done work under the goal, so its cost is the goal's even once the goal has stopped. */
  get ownsTurn(): boolean {
    return this.#ownsTurn;
  }

  /** Why the running turn must be ended, if it must. */
  get cutShort(): string | null {
    return this.#cutShort;
  }

  get active(): boolean {
    return this.engine.goal.status === "active";
  }

  /** Whether the goal has stopped short in a turn of its own. The person's pause or cancel leaves the turn to them. */
  get stoppedInOwnTurn(): boolean {
    const { outcome } = this.engine.goal;
    return this.ownsTurn && outcome !== null && !["achieved", "interrupted", "cancelled"].includes(outcome);
  }

  /** The running turn is the goal's from here on, if the goal is active. */
  takeTurn(): void {
    this.#ownsTurn ||= this.active;
  }

  beginTurn(): void {
    this.takeTurn();
    this.#cutShort = null;
  }

  /** The person has begun a turn of their own on a goal that has stopped. */
  leaveTurn(): void {
    this.#ownsTurn = false;
  }

  /** Whether a stop waits for background work. One that failed, was cut short or has a claim is judged at once. */
  mayAwaitBackground({ failure }: SessionState): boolean {
    return failure === null && this.cutShort === null && this.engine.goal.claim === null;
  }

  /** Takes in one event. Returns the call that it ends, if that is work on the goal, for the caller to count. */
  hear(activity: Activity, call: ToolCall | undefined, origin: Origin): FinishedCall | undefined {
    const { goal, display, spending, session, calls } = this.engine;
    const { kind, at, subagent } = activity;
    const underGoal = this.active && at >= goal.times.startedAt;
    const afterStop = !underGoal && at > goal.times.stoppedAt;
    const personsPrompt = kind === "prompt" && activity.source === "user" && !subagent && origin !== "goal-shell";
    if (underGoal) this.takeTurn();
    else if (afterStop && personsPrompt) this.leaveTurn();
    if (afterStop && kind === "tool-start") session.noteActive();

    if (kind === "usage") {
      if (underGoal || (this.ownsTurn && !activity.compaction)) spending.add(modelCallOf(activity));
      const warning = noCreditsWarning("the credit cap", "--max-passes or --max-time");
      display.warn(warning, goal.settings.maxCredits !== null && reportsNoCredits(goal));
    }
    if (kind === "message" && !subagent && this.ownsTurn) session.noteAgentSaid(activity.text);
    if (kind === "compacted" && !subagent && this.active) session.noteCompacted();
    // Other prompts are heard by their hook, but one that joins a running turn fires none.
    const joinsTurn = personsPrompt && activity.midTurn && origin === "person" && !isOurPrompt(activity.text);
    if (joinsTurn && at >= goal.times.createdAt) this.#noteWords(activity.text, null);
    if (!underGoal) return undefined;
    if (kind === "message" && !subagent) session.noteMessage(at);
    if (kind === "answer" && !subagent) this.#noteWords(activity.text, activity.question);
    if (!subagent) this.#pauseIfPersonTookOver(activity, origin);
    if (kind !== "tool-end" || call === undefined) return undefined;
    calls.observe(call, activity);
    return { call, output: activity.output, failed: !activity.ok, subagent };
  }

  /** Keeps a prompt with the goal, unless it is ours or the reason of a stop hook. It may resume a blocked goal. */
  async hearPrompt(prompt: string, { lastRefusal }: SessionState): Promise<void> {
    if (isOurPrompt(prompt) || (lastRefusal !== "" && prompt.includes(lastRefusal))) return;
    await this.engine.steering.noteTyped(prompt);
  }

  /** Counts a finished call, and resolves with the reminders to add to its result. It may set `cutShort`. */
  async countCall(finished: FinishedCall): Promise<string[]> {
    this.#endStalledAttempt();
    const { notes, cutShort } = await this.engine.calls.count(finished);
    this.#cutShort ??= cutShort;
    return cutShort === null ? notes : [];
  }

  /** Applies the limits on credits and time. A limit that leaves the goal active sets `cutShort`. */
  enforceLimits(): void {
    if (this.engine.spending.enforceLimits() && this.active) this.#cutShort ??= "a limit was reached";
    this.#endStalledAttempt();
  }

  #endStalledAttempt(): void {
    if (this.engine.passes.attemptIsOver) this.#cutShort ??= "the attempt stalled";
  }

  /** Sets `cutShort` if the pass has run too long. The time that checks take does not end it. */
  enforcePassTimeout(turnStartedAt: number = 0): void {
    const { evidence, spending } = this.engine;
    if (this.active && !evidence.busy) this.#cutShort ??= spending.passOverdue(turnStartedAt);
  }

  /** Under autopilot, its closing tool is a claim. Resolves with why the tool is denied, until the audit holds. */
  async judgeClosingCall(summary: string): Promise<string | undefined> {
    const { engine } = this;
    await engine.evidence.readFiles();
    if (!this.active || audit(engine.goal).verdict !== "refused") return undefined;
    const reply = await engine.handle({ verb: "finish", actor: "agent", via: "tool", input: { summary } }, true);
    return reply.ok || !this.active ? undefined : reply.error;
  }

  /** Has the turn that just ended judged. Resolves with the next prompt, or with undefined if the goal has stopped. */
  endTurn(
    state: SessionState,
    more: Pick<TurnEnd, "outages" | "personSpoke" | "failure"> = {},
  ): Promise<Prompt | undefined> {
    const { lastMessage, taskSummary } = state;
    const { cutShort } = this;
    const turn = { lastMessage, taskSummary, cutShort, failure: state.takeFailure(), ...more };
    // Ending a turn can make it fail, and that failure is no news.
    return this.engine.passes.endTurn(cutShort === null ? turn : { ...turn, failure: null });
  }

  #noteWords(text: string, question: string | null): void {
    this.engine.steering.noteTyped(text, question).catch((error: unknown) => this.engine.fail(error));
  }

  #pauseIfPersonTookOver(activity: Activity, origin: Origin): void {
    const { goal, person } = this.engine;
    if (activity.kind === "abort" && origin === "person") person.pause("turn-interrupted");
    if (activity.kind === "rewound") person.pause("rewound");
    if (activity.kind === "moved" && realPath(activity.cwd) !== goal.cwd) person.pause("folder-changed");
  }
}

export function modelCallOf({
  id,
  credits,
  tokens,
  compaction,
  subagent,
}: Extract<Activity, { kind: "usage" }>): ModelCall {
  return { key: id, credits, tokens, source: compaction ? "compaction" : subagent ? "subagent" : "main" };
}

import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { transcriptPath } from "../../agent/copilot/transcript";
import type { Engine } from "../../engine/engine";
import type { FinishedCall } from "../../engine/tool-calls";
import type { Activity, ToolCall } from "../../goal/activity";
import { GoalError } from "../../goal/errors";
import type { Goal } from "../../goal/goal";
import { passOverdue } from "../../policy/limits";
import { heedSession } from "../../runner/session/goal-session";
import { newSessionState, type SessionState } from "../../runner/session/session-state";
import { SessionWatch } from "../../runner/session/session-watch";
import { goalDir, stateHome } from "../../store/home";
import { type Lock, tryLock } from "../../store/lock";
import { localEngine } from "../requests/dispatch";
import { type Cursor, newCursor, readCursor, restoreTurn, turnOf, writeCursor } from "./cursor";

export interface Visit {
  env: NodeJS.ProcessEnv;
  goalId: string;
  sessionId: string;
  local: boolean;
  /** The person takes the goal up here, so what the session did until now is not the goal's. */
  afresh?: boolean;
}

/** Hooks for parallel tool calls take turns; a stop's checks take longer than any of them should wait. */
const LOCK_WAIT_MS = 20_000;
const LOCK_RETRY_MS = 15;

/** A goal and its Copilot session, for the length of one hook: it hears what happened since the hook before. */
export class PlainSession {
  readonly engine: Engine;
  readonly cursor: Cursor;
  readonly state: SessionState;
  /** The model's failure, if that is how the last turn ended. */
  failure: string | null = null;
  readonly #watch: SessionWatch | undefined;
  readonly #failedCalls: FinishedCall[] = [];

  private constructor(engine: Engine, cursor: Cursor) {
    const { calls, goal, surroundings } = engine;
    this.engine = engine;
    this.cursor = cursor;
    this.#watch = cursor.local
      ? undefined
      : new SessionWatch(cursor.sessionId, surroundings.env, cursor.offset, (...heard) => this.#hear(...heard));
    this.state = this.#watch?.state ?? newSessionState();
    restoreTurn(this.state, cursor);
    calls.wall =
      cursor.wall?.pass === goal.progress.passes && goal.progress.passState === "open" ? cursor.wall.text : null;
    calls.sawTrouble = cursor.sawTrouble;
    calls.outside = new Set(cursor.outside);
  }

  static async visit<Result>(visit: Visit, work: (session: PlainSession) => Promise<Result>): Promise<Result> {
    const { env, goalId, sessionId, local, afresh } = visit;
    const dir = goalDir(stateHome(env), goalId);
    const lock = await takeTurn(dir);
    try {
      const engine = await localEngine(stateHome(env), goalId, env);
      const kept = afresh ? undefined : readCursor(dir, sessionId);
      const since = afresh ? Date.now() : engine.goal.times.startedAt;
      const session = new PlainSession(engine, kept ?? newCursor(sessionId, local, since));
      try {
        return await work(session);
      } finally {
        session.#watch?.close();
        writeCursor(dir, session.#nextCursor());
      }
    } finally {
      lock.release();
    }
  }

  get goal(): Goal {
    return this.engine.goal;
  }

  get active(): boolean {
    return this.goal.status === "active";
  }

  /** Whether the goal has stopped in a turn of its own. The person's pause or cancel leaves the turn to them. */
  get halted(): boolean {
    const { outcome } = this.goal;
    return this.cursor.ownsTurn && outcome !== null && !["achieved", "interrupted", "cancelled"].includes(outcome);
  }

  /** Takes in the transcript and applies the limits. Copilot writes it late, so `upTo` names a hook's stamp or a call to wait for. */
  async catchUp(upTo?: number | ((call: ToolCall) => boolean)): Promise<void> {
    const { record, surroundings } = this.engine;
    // The person may have paused it from another terminal.
    record.decide(() => [], false);
    if (!upTo || !existsSync(transcriptPath(surroundings.env, this.cursor.sessionId))) await this.#watch?.catchUp();
    else if (typeof upTo === "number") await this.#watch?.reachHook(upTo);
    else await this.#watch?.reachCall(({ call }) => upTo(call));
    for (const call of this.#failedCalls.splice(0)) if (this.active) await this.count(call);
    if (this.engine.limitEndsTurn() && this.active) this.cursor.cutShort ??= "a limit was reached";
    if (this.active)
      this.cursor.cutShort ??= passOverdue(this.goal, Date.parse(this.goal.progress.pass?.at ?? ""), Date.now());
  }

  /** Counts a finished call, and returns what should ride on its result. */
  async count(finished: FinishedCall): Promise<string[]> {
    const { notes, breaker } = await this.engine.calls.count(finished);
    this.cursor.cutShort ??= breaker;
    return notes;
  }

  /** Notes the files as the agent left them, so that later edits are known to be the person's. */
  async rest(): Promise<void> {
    if (this.#watch !== undefined && this.goal.times.closedAt === null) await this.engine.rest(this.#watch.offset);
  }

  #hear(activity: Activity, call: ToolCall | undefined): void {
    const { engine, cursor, goal } = this;
    if (activity.kind === "mode" && !activity.subagent) cursor.planning = activity.mode === "plan";
    if (activity.at < cursor.since) return;
    const personsTurn = activity.kind === "prompt" && activity.source === "user" && !activity.subagent;
    if (personsTurn && !this.active && activity.at > goal.times.stoppedAt) cursor.ownsTurn = false;
    if (activity.kind === "usage") {
      const underGoal = this.active ? activity.at >= goal.times.startedAt : !activity.compaction && cursor.ownsTurn;
      if (underGoal) engine.spend(activity);
    }
    if (!this.active || activity.at < goal.times.startedAt) return;
    if (activity.kind === "tool-end" && call !== undefined) {
      engine.calls.observe(call, activity);
      // A denied call fires no hook, so those that failed are counted here and the others by their hook.
      if (!activity.ok)
        this.#failedCalls.push({ call, output: activity.output, failed: true, subagent: activity.subagent });
    }
    if (activity.subagent) return;
    if (activity.kind === "failure") this.failure = activity.message;
    if (activity.kind === "prompt") this.failure = null;
    heedSession(engine, activity, true);
  }

  #nextCursor(): Cursor {
    const { wall, sawTrouble, outside } = this.engine.calls;
    return {
      ...this.cursor,
      offset: this.#watch?.offset ?? 0,
      wall: wall === null ? null : { pass: this.goal.progress.passes, text: wall },
      sawTrouble,
      outside: [...outside],
      turn: turnOf(this.state),
    };
  }
}

async function takeTurn(goalDir: string): Promise<Lock> {
  const deadline = Date.now() + LOCK_WAIT_MS;
  for (;;) {
    const attempt = tryLock(join(goalDir, "session-lock"));
    if ("lock" in attempt) return attempt.lock;
    if (Date.now() > deadline) throw new GoalError(`Process ${attempt.holder.pid} is judging this goal. Try again.`);
    await sleep(LOCK_RETRY_MS);
  }
}

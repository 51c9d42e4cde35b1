import { join } from "node:path";
import { createCopilot } from "../../agent/copilot/copilot";
import type { Agent } from "../../agent/port";
import type { Engine } from "../../engine/engine";
import type { FinishedCall } from "../../engine/tool-calls";
import type { Activity, ToolCall } from "../../goal/activity";
import type { Goal } from "../../goal/goal";
import { createEngine } from "../../runner/create-engine";
import { GoalSession } from "../../runner/session/goal-session";
import { SessionState } from "../../runner/session/session-state";
import { SessionWatch } from "../../runner/session/session-watch";
import { goalDir, stateHome } from "../../store/home";
import { Journal } from "../../store/journal";
import { withLock } from "../../store/lock";
import { type Cursor, newCursor, readCursor, turnOf, writeCursor } from "./cursor";

export interface Visit {
  env: NodeJS.ProcessEnv;
  goalId: string;
  sessionId: string;
  local: boolean;
  /** The person takes the goal up here, so what the session did until now is not the goal's. */
  afresh?: boolean;
  /** The hook comes from the middle or the end of a turn, so the agent has been at work since the hook before. */
  inTurn?: boolean;
}

/** The hooks of parallel tool calls wait for each other, but not for as long as a stop's checks can take. */
const LOCK = { waitMs: 20_000, busy: (pid: number): string => `Process ${pid} is judging this goal. Try again.` };

/** A `GoalSession` that lives for one hook. It starts from what the hook before saved, and hears what is new. */
export class PlainSession extends GoalSession {
  readonly goal: Goal;
  readonly cursor: Cursor;
  readonly state: SessionState;
  readonly #watch: SessionWatch | undefined;
  readonly #failedCalls: FinishedCall[] = [];

  private constructor(engine: Engine, agent: Agent, cursor: Cursor) {
    super(engine, cursor);
    const { calls, goal, clock } = engine;
    this.goal = goal;
    this.cursor = cursor;
    this.state = new SessionState(cursor.turn);
    const hear = this.#hear.bind(this);
    this.#watch = cursor.local
      ? undefined
      : new SessionWatch(agent.events(cursor.sessionId, cursor.offset), clock, hear, this.state);
    const { passes, passState } = goal.progress;
    const wall = cursor.wall?.pass === passes && passState === "open" ? cursor.wall.text : null;
    calls.recall({ wall, sawFailure: cursor.sawTrouble, outside: cursor.outside });
  }

  static visit<Result>(visit: Visit, work: (session: PlainSession) => Promise<Result>): Promise<Result> {
    const { env, goalId, sessionId, local, afresh, inTurn } = visit;
    const dir = goalDir(stateHome(env), goalId);
    return withLock(join(dir, "session-lock"), LOCK, async () => {
      const agent = createCopilot(env);
      const engine = createEngine(Journal.open(stateHome(env), goalId), agent);
      const kept = afresh ? undefined : readCursor(dir, sessionId);
      const since = afresh ? Date.now() : engine.goal.times.startedAt;
      engine.spending.recordTimeIfDue(inTurn && kept?.awakeMs ? Math.max(0, awakeMs() - kept.awakeMs) : undefined);
      const session = new PlainSession(engine, agent, kept ?? newCursor(sessionId, local, since));
      const stopCountingTime = engine.spending.countTime();
      try {
        return await work(session);
      } finally {
        stopCountingTime();
        session.#watch?.close();
        writeCursor(dir, session.#nextCursor());
      }
    });
  }

  /** Takes in the transcript and applies the limits. `upTo` names a hook's stamp or a call to wait for in it. */
  async catchUp(upTo?: number | ((call: ToolCall) => boolean)): Promise<void> {
    const watch = this.#watch;
    this.engine.refresh();
    if (!upTo || !watch?.exists) await watch?.catchUp();
    else if (typeof upTo === "number") await watch.reachHook(upTo);
    else await watch.reachCall(({ call }) => upTo(call));
    for (const call of this.#failedCalls.splice(0)) if (this.active) await this.countCall(call);
    this.enforceLimits();
    this.enforcePassTimeout();
  }

  async noteIdle(): Promise<void> {
    if (this.#watch !== undefined) await this.engine.session.noteIdle(this.#watch.offset);
  }

  #hear(activity: Activity, call: ToolCall | undefined): void {
    const { cursor } = this;
    if (activity.kind === "mode" && !activity.subagent) cursor.planning = activity.mode === "plan";
    if (activity.at < cursor.since) return;
    const finished = this.hear(activity, call, "person");
    // A denied call fires no hook, so failed calls are counted from the transcript and the others by their hook.
    if (finished?.failed) this.#failedCalls.push(finished);
  }

  #nextCursor(): Cursor {
    const { wall, sawFailure, outside } = this.engine.calls.memory;
    return {
      ...this.cursor,
      offset: this.#watch?.offset ?? 0,
      awakeMs: awakeMs(),
      ownsTurn: this.ownsTurn,
      cutShort: this.cutShort,
      wall: wall === null ? null : { pass: this.goal.progress.passes, text: wall },
      sawTrouble: sawFailure,
      outside,
      turn: turnOf(this.state),
    };
  }
}

/** A clock that all processes share. On Linux it stands still while the machine sleeps. */
function awakeMs(): number {
  return Number(process.hrtime.bigint() / 1_000_000n);
}

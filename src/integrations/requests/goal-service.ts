import { isInsideCheck, refuseIfPersonOnly } from "../../engine/authority";
import type { Engine } from "../../engine/engine";
import type { Reply, Request } from "../../engine/requests";
import { GoalError } from "../../goal/errors";
import type { Goal } from "../../goal/goal";
import { isFinal } from "../../goal/records";
import type { GoalDraft } from "../../goal/settings";
import { NO_GOAL, statusText } from "../../goal/status-text";
import { oneLine } from "../../goal/text";
import { goalDir, stateHome } from "../../store/home";
import { ownerOf } from "../../store/owner";
import { dispatch } from "./dispatch";
import { type Caller, lookUp, sessionOf } from "./goal-lookup";

export { actorOf } from "../../engine/authority";
export { type Caller, lookUp } from "./goal-lookup";

/** One verb from `goalctl`, a tool, a hook or the editor. */
export interface Call extends Caller, Pick<Request, "input" | "note" | "objective" | "options"> {
  verb: Request["verb"] | "open";
  /** Whoever calls a tool is the agent. The default is `command`. */
  via?: Request["via"];
  /** For `open`: the person's scope and constraints, as from a goal file. */
  briefing?: Pick<GoalDraft, "scope" | "constraints">;
  /** For `open`: go on although the baseline cannot be taken. */
  force?: boolean;
  /** Hears what is taking time, unless another process hosts the goal. */
  onProgress?: (text: string) => void;
  /** Ends the checks that this call runs, or its wait for the host; it then rejects. */
  signal?: AbortSignal;
}

/** Finds or opens the caller's goal, and has its engine answer. Rejects only when aborted, or on a fault of ours. */
export async function callGoal(given: Call): Promise<Reply> {
  const call: Call = given.via === "tool" ? { ...given, actor: "agent" } : given;
  try {
    refuseIfPersonOnly(call.verb, call.actor);
    if (isInsideCheck(call.env) && ["open", "finish", "close"].includes(call.verb))
      throw new GoalError(`A check cannot ${call.verb} a goal: that would run the checks again, without end.`);
    if (call.verb === "open") return await (await import("./goal-opening")).open(call);
    return await answer(call, call.verb);
  } catch (error) {
    if (!(error instanceof GoalError)) throw error;
    return { ok: false, error: error.message };
  }
}

export function isHosted(env: NodeJS.ProcessEnv, goalId: string): boolean {
  return ownerOf(goalDir(stateHome(env), goalId)) !== undefined;
}

/** Gives a goal that has no session to this one. False if another session was first. */
export async function bindSession(env: NodeJS.ProcessEnv, goalId: string, sessionId: string): Promise<boolean> {
  const [{ GoalRecord }, { Journal }] = await Promise.all([
    import("../../engine/goal-record"),
    import("../../store/journal"),
  ]);
  const record = new GoalRecord(Journal.open(stateHome(env), goalId));
  record.decide((goal) => (goal.sessionId === null ? [{ type: "attached", sessionId }] : []));
  return record.goal.sessionId === sessionId;
}

/** Sends one verb to a goal that has been found. */
export async function send(call: Call, goal: Goal, verb: Request["verb"]): Promise<Reply> {
  const { actor, via = "command", input, note, objective, options, env } = call;
  const sessionId = actor === "agent" ? sessionOf(call) : undefined;
  const request: Request = { verb, actor, via, sessionId, input, note, objective, options };
  const onEngine = (engine: Engine): void => follow(engine, call);
  if (sessionId !== undefined && verb !== "status" && !isHosted(env, goal.id)) {
    const { isRaised } = await import("../plain/flags");
    if (isRaised(env, "turns", sessionId))
      return (await import("../plain/in-turn")).answerInTurn(goal, request, env, onEngine);
  }
  const attempt = (): Promise<Reply> => dispatch(stateHome(env), goal, request, env, { signal: call.signal, onEngine });
  const reply = await attempt();
  const overtaken = !reply.ok && reply.error.includes("is now running this goal") && isHosted(env, goal.id);
  return overtaken ? attempt() : reply;
}

/** Ties an engine in this process to the call's progress and signal. */
export function follow({ record }: Engine, { onProgress, signal }: Call): void {
  signal?.throwIfAborted();
  signal?.addEventListener("abort", () => record.abortWork(), { once: true });
  let last = "";
  record.on("change", () => {
    const { running, inspecting } = record.live;
    const text = running ? `Running ${oneLine(running, 200)}` : inspecting ? "The Inspector is at work" : "";
    if (text !== "" && text !== last) onProgress?.(text);
    last = text;
  });
}

async function answer(call: Call, verb: Request["verb"]): Promise<Reply> {
  // To an agent, status means the open goal; a write to a closed one is told why it cannot be made.
  const found = lookUp(call, call.actor === "person" || verb !== "status");
  if (found === undefined)
    return verb === "status" ? { ok: true, text: NO_GOAL, goal: null, action: verb } : { ok: false, error: NO_GOAL };

  const { goal, problems } = found;
  const sessionId = call.actor === "agent" ? sessionOf(call) : undefined;
  // A look is no promise to work on it, so only a write binds.
  if (verb !== "status" && sessionId !== undefined && goal.sessionId === null && !isFinal(goal.status)) {
    if (!(await bindSession(call.env, goal.id, sessionId))) return { ok: false, error: NO_GOAL };
  }
  const reply = await send(call, goal, verb);
  if (verb !== "status" || !reply.ok || reply.goal === null || problems.length === 0) return reply;
  const view = { ...reply.goal, warnings: [...new Set([...reply.goal.warnings, ...problems])] };
  return { ...reply, goal: view, text: statusText(view, call.actor) };
}

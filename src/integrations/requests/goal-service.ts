import { refuseIfPersonOnly } from "../../engine/authority";
import type { Reply, Request } from "../../engine/requests";
import { GoalError } from "../../goal/errors";
import { isFinal } from "../../goal/records";
import { NO_GOAL, statusText } from "../../goal/status-text";
import { stateHome } from "../../store/home";
import { isInsideCheck } from "./actor";
import { dispatch, localEngine } from "./dispatch";
import { lookUp, sessionOf } from "./goal-lookup";
import type { Opening } from "./goal-opening";

export { actorOf } from "./actor";
export { isHosted } from "./dispatch";
export { type Caller, lookUp } from "./goal-lookup";

/** One verb from `goalctl`, a tool, a hook or the editor. */
export interface Call extends Opening {
  verb: Request["verb"] | "open";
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

async function answer(call: Call, verb: Request["verb"]): Promise<Reply> {
  // To an agent, status means the open goal; a write to a closed one is told why it cannot be made.
  const found = lookUp(call, call.actor === "person" || verb !== "status");
  if (found === undefined)
    return verb === "status" ? { ok: true, text: NO_GOAL, goal: null, action: verb } : { ok: false, error: NO_GOAL };

  const { goal, problems } = found;
  const sessionId = call.actor === "agent" ? sessionOf(call) : undefined;
  // Reading a goal does not tie it to the session; only a write does.
  if (verb !== "status" && sessionId !== undefined && goal.sessionId === null && !isFinal(goal.status)) {
    const { session } = await localEngine(stateHome(call.env), goal.id, call.env);
    if (!session.attachIfFree(sessionId)) return { ok: false, error: NO_GOAL };
  }
  const reply = await dispatch(call, goal, verb);
  if (verb !== "status" || !reply.ok || reply.goal === null || problems.length === 0) return reply;
  const view = { ...reply.goal, warnings: [...new Set([...reply.goal.warnings, ...problems])] };
  return { ...reply, goal: view, text: statusText(view, call.actor, Date.now()) };
}

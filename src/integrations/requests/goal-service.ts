import { backlogAround } from "../../backlog/paths";
import { refuseIfPersonOnly } from "../../engine/authority";
import { type Reply, type Request, refusedReply } from "../../engine/requests";
import { GoalError } from "../../goal/errors";
import type { Goal } from "../../goal/goal";
import { isFinal } from "../../goal/records";
import { NO_GOAL, statusText } from "../../goal/status-text";
import { readGoal } from "../../store/goal-index";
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
    return refusedReply(error);
  }
}

async function answer(call: Call, verb: Request["verb"]): Promise<Reply> {
  // To an agent, status means the open goal; a write to a closed one is told why it cannot be made.
  const found = lookUp(call, call.actor === "person" || verb !== "status");
  if (found === undefined)
    return verb === "status" ? { ok: true, text: NO_GOAL, goal: null, action: verb } : { ok: false, error: NO_GOAL };

  const { goal, problems } = found;
  if (verb === "reject" && goal.status === "complete" && isInOwnFolder(goal, call.env)) return followUp(call, goal);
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

function isInOwnFolder({ parent, cwd }: Goal, env: NodeJS.ProcessEnv): boolean {
  return parent === null && backlogAround(stateHome(env), cwd) === undefined;
}

async function followUp(call: Call, complete: Goal): Promise<Reply> {
  const home = stateHome(call.env);
  const id = await (await import("../../engine/follow-up")).openFollowUp(home, complete.id, call.note);
  const reply = await dispatch(call, readGoal(home, id), "reject");
  const text = `Goal ${complete.id.slice(0, 8)} stays complete. Goal ${id.slice(0, 8)} follows it up with your note, on the same terms.`;
  return reply.ok ? { ...reply, text } : reply;
}

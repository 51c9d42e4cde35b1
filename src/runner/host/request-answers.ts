import type { Engine } from "../../engine/engine";
import type { Reply, Request } from "../../engine/requests";
import { isFinal } from "../../goal/records";
import { NO_GOAL } from "../../goal/status-text";
import { remark } from "../../prompts/template";
import type { HostedGoal } from "../loop/hosted-goal";

interface Served {
  engine: Engine | null;
  hosted: HostedGoal | null;
  delegated: boolean;
}

/** Answers a tool or `goalctl` on the host's socket, if the goal is the caller's to reach. */
export async function answerRequest({ engine, hosted, delegated }: Served, request: Request): Promise<Reply> {
  const { verb, actor, via, goalId, sessionId } = request;
  const goal = engine?.goal;
  const fits =
    goalId === undefined ? sessionId === goal?.sessionId && goal && !isFinal(goal.status) : goalId === goal?.id;
  if (engine === null || !fits) {
    return verb === "status" ? { ok: true, text: NO_GOAL, goal: null, action: verb } : { ok: false, error: NO_GOAL };
  }
  if (actor === "agent" && verb !== "status" && delegated) return { ok: false, error: remark("delegated") };
  const fromAgent = actor === "agent" && hosted !== null;
  // A subagent's shell has a session id of its own, but its tools are the main agent's.
  const stranger = actor === "agent" && sessionId !== undefined && sessionId !== goal?.sessionId;
  if (stranger || (fromAgent && (await hosted.talk.watch.isFromSubagent({ via, verb }))))
    return { ok: false, error: remark("subagent") };
  const isWorking = hosted !== null && (verb === "restore" ? hosted.talk.mayBeWorking : hosted.talk.inTurn);
  const reply = await engine.handle(request, isWorking);
  // An answer would let the agent make one more model call before the interrupt takes effect.
  if (fromAgent && hosted.mustInterrupt) await hosted.talk.interrupt();
  return reply;
}

import type { InstalledHook, Say } from "../../agent/copilot/installed-hook";
import type { ToolCall } from "../../goal/activity";
import { isHosted } from "../requests/goal-service";
import { lowerFlags, raise } from "./flags";
import type { GoalRequest } from "./goal-request";
import { answerPrompt, answerRequest } from "./prompt";
import { PlainSession } from "./session";
import { answerSessionEnd, answerStop } from "./stop";
import { answerBeforeTool, answerToolResult, answerWithoutGoal, endTurnText, followLocalEvent } from "./tools";

/** Answers a hook of a session that has an open goal, asks for one, or calls a goal tool. */
export async function route(
  hook: InstalledHook,
  env: NodeJS.ProcessEnv,
  goalId: string | undefined,
  request: GoalRequest | undefined,
): Promise<Say> {
  const { sessionId, local } = hook;
  if (goalId !== undefined && isHosted(env, goalId)) return {};
  const answered = request && (await answerRequest(request, hook, env, goalId));
  if (answered !== undefined) return answered;
  if (goalId === undefined) return hook.event === "preToolUse" ? answerWithoutGoal(hook, env) : {};

  const inTurn = hook.event !== "userPromptSubmitted" && hook.event !== "sessionEnd";
  return PlainSession.visit({ env, goalId, sessionId, local, inTurn }, async (session) => {
    // Copilot runs the entries that are meant for the Local harness too, in that dialect.
    if (local && !session.cursor.local) return {};
    if (hook.event === "userPromptSubmitted") return answerPrompt(session, hook);
    if (hook.event === "sessionEnd") return answerSessionEnd(session, hook);
    session.takeTurn();
    if (session.active) {
      raise(env, "turns", sessionId);
      if (session.goal.progress.passes === 0) session.engine.passes.begin();
    }
    await session.catchUp(transcriptPointOf(hook));
    session.takeTurn();
    if (hook.event === "agentStop") return answerStop(session, hook);
    const say = await answerInTurn(session, hook);
    if (endTurnText(session) === undefined) lowerFlags(env, sessionId, ["brakes"]);
    else raise(env, "brakes", sessionId);
    return say;
  });
}

function answerInTurn(session: PlainSession, hook: InstalledHook): Promise<Say> | Say {
  if (hook.event === "preToolUse" || hook.event === "permissionRequest") return answerBeforeTool(session, hook);
  if (hook.event === "postToolUse" || hook.event === "postToolUseFailure") return answerToolResult(session, hook);
  return followLocalEvent(session, hook);
}

/** What the transcript must show before the hook is answered. Hooks before a tool have no stamp, and only a claim waits. */
function transcriptPointOf({ event, stamp, call }: InstalledHook): number | ((call: ToolCall) => boolean) | undefined {
  if (event !== "preToolUse" && event !== "permissionRequest") return stamp;
  return call.role === "closing" ? ({ role }) => role === "closing" : undefined;
}

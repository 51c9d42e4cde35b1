import { addContext, denyTool, type Hook, type HookReply, NO_OPINION } from "../../agent/copilot/hook-payload";
import { lines } from "../../prompts/goal-text";
import type { HostedGoal } from "../loop/hosted-goal";
import { judgeTaskComplete } from "../session/goal-session";

/** Answers one of Copilot's hooks for the session that a goal is bound to. */
export async function answerHook(hosted: HostedGoal, hook: Hook): Promise<HookReply> {
  switch (hook.name) {
    case "userPromptSubmitted":
      return hook.subagent || !hosted.active ? NO_OPINION : contextOf(hosted.engine.calls.restate());
    case "agentStop":
      return hook.subagent ? NO_OPINION : answerStop(hosted, hook.stamp);
    case "preToolUse":
      return hook.subagent || !hosted.active ? NO_OPINION : answerTaskComplete(hosted, hook.summary);
    case "postToolUse":
      return answerToolResult(hosted, hook);
  }
}

async function answerStop(hosted: HostedGoal, stamp: number): Promise<HookReply> {
  const { talk } = hosted;
  await talk.watch.reachHook(stamp);
  talk.state.turnOpen = false;
  const answer = talk.holdStop();
  if (!hosted.active) {
    if (hosted.guardsStop) await talk.letStop();
    talk.releaseStop();
  }
  return answer;
}

async function answerTaskComplete(hosted: HostedGoal, summary: string): Promise<HookReply> {
  // This hook's line in the transcript has no stamp, but the call that it is about comes just before it.
  await hosted.talk.watch.reachCall(({ call }) => call.name === "task_complete");
  const denial = await judgeTaskComplete(hosted.engine, summary);
  return denial === undefined ? NO_OPINION : denyTool(denial);
}

async function answerToolResult(hosted: HostedGoal, hook: Extract<Hook, { name: "postToolUse" }>): Promise<HookReply> {
  const { engine, talk } = hosted;
  const { call, output, subagent } = hook;
  // Copilot's next model call waits for this answer, which is what holds a cap to one call.
  if (engine.goal.settings.maxCredits !== null) await talk.watch.reachHook(hook.stamp);
  if (hosted.mustBrake) await talk.brake();
  if (!hosted.active) return NO_OPINION;
  const notes = await hosted.countCall({ call, output, failed: false, subagent });
  return contextOf([...(subagent ? [] : engine.calls.restate()), ...notes]);
}

function contextOf(notes: readonly string[]): HookReply {
  return notes.length === 0 ? NO_OPINION : addContext(lines(...notes));
}

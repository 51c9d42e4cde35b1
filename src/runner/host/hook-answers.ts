import type { Hook, HookAnswer } from "../../agent/port";
import { isFinal } from "../../goal/records";
import { lines } from "../../prompts/goal-text";
import type { HostedGoal } from "../loop/hosted-goal";

export async function answerHook(hosted: HostedGoal, hook: Hook): Promise<HookAnswer> {
  if (hook.name === "postToolUse") return answerToolResult(hosted, hook);
  if (hook.name === "preToolUse" && hook.call.role !== "closing") {
    if (hosted.active) await hosted.engine.calls.lookBefore(hook.call);
    return {};
  }
  if (hook.subagent) return {};
  if (hook.name === "agentStop") return answerStop(hosted, hook.stamp);
  if (hook.name === "userPromptSubmitted") return answerPrompt(hosted, hook);
  if (!hosted.active) return {};
  // This hook's line in the transcript has no stamp, but the call that it is about comes just before it.
  await hosted.talk.watch.reachCall(({ call }) => call.name === hook.call.name);
  return { denial: await hosted.session.judgeClosingCall(hook.summary) };
}

/** The model is not called until this is answered, so an answer has resumed a blocked goal by then. */
async function answerPrompt(
  hosted: HostedGoal,
  hook: Extract<Hook, { name: "userPromptSubmitted" }>,
): Promise<HookAnswer> {
  const { engine, session, talk } = hosted;
  const mayBePersons = talk.link.hasPerson && !hook.automatic && !talk.expects(hook.prompt);
  if (mayBePersons && hosted.inItsSession && !isFinal(engine.goal.status)) {
    if (talk.watch.exists) await talk.watch.reachHook(hook.stamp);
    await session.hearPrompt(hook.prompt, talk.state);
  }
  return hosted.active ? { context: lines(...engine.session.restate()) } : {};
}

/** The answer is held back until the loop has judged the turn, so that a refusal can carry the next prompt. */
async function answerStop(hosted: HostedGoal, stamp: number): Promise<HookAnswer> {
  const { talk } = hosted;
  await talk.watch.reachHook(stamp);
  talk.state.closeTurn();
  const answer = talk.holdStop();
  if (!hosted.active) await hosted.letStop();
  return answer;
}

async function answerToolResult(hosted: HostedGoal, hook: Extract<Hook, { name: "postToolUse" }>): Promise<HookAnswer> {
  const { engine, talk } = hosted;
  const { call, output, subagent } = hook;
  // The next model call waits for this answer, so reading the spend first keeps an overrun of the cap to one call.
  if (engine.goal.settings.maxCredits !== null) await talk.watch.reachHook(hook.stamp);
  if (hosted.mustInterrupt) await talk.interrupt();
  if (!hosted.active) return {};
  const notes = await hosted.countCall({ call, output, failed: false, subagent });
  return { context: lines(...(subagent ? [] : engine.session.restateInResult()), ...notes) };
}

import { textOf } from "../../agent/copilot/fields";
import type { InstalledHook, Say } from "../../agent/copilot/installed-hook";
import { stoppedText } from "../../engine/agent-verbs";
import { stopFor } from "../../goal/causes";
import { isWork } from "../../policy/drift";
import { lines } from "../../prompts/goal-text";
import { remark } from "../../prompts/template";
import { stateHome } from "../../store/home";
import { findGoalId } from "../../store/lookup";
import { raise } from "./flags";
import type { PlainSession } from "./session";
import { notify, outcomeText } from "./stop";

/** A goal tool in a session that has no goal. */
export function answerWithoutGoal(hook: InstalledHook, env: NodeJS.ProcessEnv): Say {
  const { call, cwd, sessionId } = hook;
  if (call.name.endsWith("_open")) raise(env, "turns", sessionId);
  else if (!call.name.endsWith("_status") && findGoalId(stateHome(env), { sessionId: null, cwd }) !== undefined) {
    return { denial: remark("bystander") };
  }
  return withSession(hook);
}

/** Why no more tools may run in this turn, if that is so. */
export function endTurnText(session: PlainSession): string | undefined {
  if (session.stoppedInOwnTurn) return stoppedText(session.goal, "agent");
  const { cutShort } = session;
  return session.active && cutShort !== null ? remark("endTurn", { reason: cutShort }) : undefined;
}

export async function answerBeforeTool(session: PlainSession, hook: InstalledHook): Promise<Say> {
  const { engine, cursor } = session;
  const { call, event } = hook;
  if (call.role === "closing") {
    const claims = event === "preToolUse" && session.active && !hook.subagent;
    return claims ? { denial: await session.judgeClosingCall(textOf(hook.input.summary)) } : {};
  }
  if (call.role === "goal" && cursor.subagents > 0) return { denial: remark("subagent") };
  if (session.active) await engine.calls.lookBefore(call);
  // An agent that has been cut short may still say why it cannot go on.
  const mayBlock = call.role === "goal" && call.name.endsWith("_block") && session.active;
  if (endTurnText(session) === undefined || mayBlock) return call.role === "goal" ? withSession(hook) : {};
  if (event === "preToolUse" && !hook.local) return { brake: endTurnText(session) };

  // The turn ends here with no stop to refuse, so the goal cannot go on by itself.
  if (!(session.active && (await engine.passes.seal()))) {
    engine.stop(stopFor("turn-cut-short", session.cutShort ?? ""));
  }
  await notify(session);
  return { brake: outcomeText(session.goal) };
}

export async function answerToolResult(session: PlainSession, hook: InstalledHook): Promise<Say> {
  const { engine } = session;
  const { call, output, local, event } = hook;
  const subagent = hook.subagent || session.cursor.subagents > 0;
  const counts = session.active && event === "postToolUse";
  if (counts && local) engine.calls.observe(call, { ok: true, denied: false, exitCode: null, output });
  const inBackground = session.state.background.size > 0;
  const notes = counts ? await session.countCall({ call, output, failed: false, subagent, inBackground }) : [];
  const brake = endTurnText(session);
  if (brake !== undefined) return isWork(call) ? { context: brake } : {};
  return session.active && !subagent ? { context: lines(...engine.session.restateInResult(), ...notes) } : {};
}

/** VS Code's Local harness has no transcript, so its hooks report compaction and subagents. */
export function followLocalEvent({ engine, cursor, active }: PlainSession, { event }: InstalledHook): Say {
  if (!cursor.local) return {};
  if (event === "preCompact" && active) engine.session.noteCompacted();
  if (event === "subagentStop") cursor.subagents = Math.max(0, cursor.subagents - 1);
  if (event !== "subagentStart") return {};
  cursor.subagents += 1;
  return { context: remark("subagent") };
}

/** The Local harness does not tell a tool which session calls it. */
function withSession({ local, input, sessionId, cwd }: InstalledHook): Say {
  return local ? { input: { ...input, sessionId, cwd } } : {};
}

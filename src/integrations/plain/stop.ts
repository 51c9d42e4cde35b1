import type { InstalledHook, Say } from "../../agent/copilot/installed-hook";
import { loadConfig } from "../../config/load";
import { stopFor } from "../../goal/causes";
import type { Goal } from "../../goal/goal";
import { viewOf } from "../../goal/view-of";
import { GOALCTL, raiseFirst, type Voice, whatNext } from "../../policy/what-next";
import { lines } from "../../prompts/goal-text";
import { remark } from "../../prompts/template";
import { callPerson } from "../../runner/call-person";
import { runLoop } from "../../runner/loop/loop";
import { lowerFlags } from "./flags";
import { HookTurns, isAtCap } from "./hook-turns";
import type { PlainSession } from "./session";

const IN_CHAT: Voice = { ...GOALCTL, goOn: (limits) => ` ${raiseFirst(limits)}the words "continue the goal".` };

/** Refuses the main agent's stop with the next prompt, or lets it go and tells the person where the goal stands. */
export async function answerStop(session: PlainSession, hook: InstalledHook): Promise<Say> {
  const { engine, cursor, goal } = session;
  if (!hook.afterRefusal) cursor.refusedStops = 0;
  cursor.subagents = 0;
  const turns = new HookTurns(session, "stop");
  if (session.active && !cursor.planning) await runLoop(session, turns).catch((error: unknown) => engine.fail(error));
  const refusal = turns.answer;
  session.beginTurn();
  lowerFlags(engine.env, hook.sessionId, refusal === undefined ? undefined : ["brakes"]);
  if (refusal !== undefined) {
    cursor.refusedStops += 1;
    return { refusal: lines(refusal, isAtCap(session) && remark("lastRefusal")) };
  }
  if (session.active) return { notice: "goal-shell: the goal waits until you leave plan mode." };
  if (!session.ownsTurn || cursor.nudges > 0) return {};
  await session.noteIdle();
  await engine.session.checkAfterStop();
  await notify(session);
  return { notice: outcomeText(goal) };
}

/** No hook fires on an abort or a failed model call, so this is the last chance to say why the work has stopped. */
export async function answerSessionEnd(session: PlainSession, { sessionId, reason }: InstalledHook): Promise<Say> {
  const { engine, state } = session;
  await session.catchUp();
  const { failure } = state;
  // Under autopilot with no screen, Copilot also says "complete" between turns.
  if (session.active && reason === "complete" && failure === null) return {};
  if (session.active && failure !== null) {
    // A host would wait and try again, but this Copilot is leaving.
    await session.endTurn(state, { failure: { ...failure, resetsInMs: undefined } });
    engine.stop(stopFor("copilot-failed", failure.message));
  }
  engine.stop(stopFor("copilot-closed"));
  lowerFlags(engine.env, sessionId);
  return {};
}

/** Calls the person, as a turn ends with the goal stopped. Their own pause or cancel is no news. */
export async function notify({ stoppedInOwnTurn, goal, engine }: PlainSession): Promise<void> {
  const { env } = engine;
  if (!stoppedInOwnTurn && goal.status !== "complete") return;
  const config = await loadConfig({ cwd: goal.cwd, env }).catch(() => undefined);
  await callPerson(engine, config?.notify ?? null, env);
}

/** Where a goal that is not active stands, and the way on. */
export function outcomeText(goal: Goal): string {
  return `goal-shell: ${goal.reason} ${whatNext(viewOf(goal), IN_CHAT)}`.trimEnd();
}

import { setTimeout as sleep } from "node:timers/promises";
import { MAX_STOP_BLOCKS } from "../../agent/copilot/hook-payload";
import type { InstalledHook, Say } from "../../agent/copilot/installed-hook";
import { loadConfig } from "../../config/load";
import { stopFor } from "../../goal/causes";
import type { Goal } from "../../goal/goal";
import { lines } from "../../prompts/goal-text";
import { passPrompt } from "../../prompts/prompts";
import { remark } from "../../prompts/template";
import { callPerson } from "../../runner/call-person";
import { lowerFlags } from "./flags";
import type { PlainSession } from "./session";

/** How often a wait between passes looks for a pause or an abort. */
const LOOK_UP_MS = 500;

/** Refuses the main agent's stop with the next prompt, or lets it go and tells the person where the goal stands. */
export async function answerStop(session: PlainSession, hook: InstalledHook): Promise<Say> {
  const { engine, cursor, goal } = session;
  if (!hook.afterRefusal) cursor.refusedStops = 0;
  cursor.subagents = 0;
  const refusal = await nextPrompt(session).catch((error: unknown) => {
    engine.fail(error);
    return undefined;
  });
  session.cutShort = null;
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
    state.failure = { ...failure, resetsInMs: undefined };
    await session.endTurn(state);
    engine.stop(stopFor("copilot-failed", failure.message));
  }
  engine.stop(stopFor("copilot-closed"));
  lowerFlags(engine.env, sessionId);
  return {};
}

/** Calls the person, as a turn ends with the goal stopped. Their own pause or cancel is no news. */
export async function notify({ stoppedInOwnTurn, goal, engine: { env, record } }: PlainSession): Promise<void> {
  if (!stoppedInOwnTurn && goal.status !== "complete") return;
  const config = await loadConfig({ cwd: goal.cwd, env }).catch(() => undefined);
  await callPerson(record, config?.notify ?? null, env);
}

/** Where a goal that is not active stands, and the way on. */
export function outcomeText({ status, reason }: Goal): string {
  const next = {
    complete: "`goalctl receipt` prints the proof.",
    cancelled: "",
    review: "Review it in goal-shell, or with `goalctl diff`, then `goalctl approve` or `goalctl reject NOTE`.",
  }[status as string];
  return `goal-shell: ${reason} ${next ?? 'To go on, say "continue the goal".'}`.trimEnd();
}

async function nextPrompt(session: PlainSession): Promise<string | undefined> {
  const { engine, cursor, state, goal } = session;
  if (!session.active || cursor.planning) return undefined;

  // A stop that is let go for background work may never be followed by another, as with a server.
  const jobs = [...state.background, ...state.detached.keys()];
  const running = jobs.filter((key) => !cursor.awaited.includes(key));
  if (running.length > 0 && goal.claim === null && session.cutShort === null && !isAtCap(session)) {
    cursor.awaited = jobs;
    return remark("background");
  }
  const next = await session.endTurn(state);
  if (next === undefined) return undefined;
  if (isAtCap(session)) engine.stop(stopFor("hook-limit", String(MAX_STOP_BLOCKS)));

  // Ctrl+C while the hook runs does not cancel a refusal, so look for an abort last of all.
  const until = Date.now() + (next.countdown?.ms ?? 0);
  await session.catchUp();
  while (session.active && Date.now() < until) {
    await sleep(Math.min(LOOK_UP_MS, until - Date.now()));
    await session.catchUp();
  }
  if (!session.active) return undefined;
  const prompt = passPrompt(goal, next.occasion);
  engine.passes.begin();
  if (goal.prompting.needsRestating) engine.session.noteRestated();
  return prompt;
}

function isAtCap({ cursor }: PlainSession): boolean {
  return !cursor.local && cursor.refusedStops >= MAX_STOP_BLOCKS;
}

import { setTimeout as sleep } from "node:timers/promises";
import { isAutomatic, isNudge } from "../../agent/copilot/hook-payload";
import type { InstalledHook, Say } from "../../agent/copilot/installed-hook";
import { parseGoalLine } from "../../config/goal-line";
import { GoalError } from "../../goal/errors";
import { addedRequirements } from "../../goal/requirements";
import { type GoalOptions, hasCommands } from "../../goal/settings";
import { oneLine } from "../../goal/text";
import { FIRST_PROMPT } from "../../policy/next-step";
import { lines } from "../../prompts/goal-text";
import { isOurPrompt } from "../../prompts/steering-text";
import { remark } from "../../prompts/template";
import { runLoop } from "../../runner/loop/loop";
import { SeveralGoals } from "../../store/lookup";
import { type Caller, callGoal, isHosted, lookUp } from "../requests/goal-service";
import { lowerFlags, raise } from "./flags";
import type { GoalRequest } from "./goal-request";
import { HookTurns } from "./hook-turns";
import { PlainSession } from "./session";
import { outcomeText } from "./stop";

/** Autopilot nudges again as soon as a nudge is answered, and each answer is a line on the screen. */
const NUDGE_WAIT_MS = 20_000;

/** Opens or takes up a goal, as the person asks. Undefined when the prompt turns out to ask for neither. */
export async function answerRequest(
  request: GoalRequest,
  hook: InstalledHook,
  env: NodeJS.ProcessEnv,
  ownId: string | undefined,
): Promise<Say | undefined> {
  if (request.kind === "open" && request.line === "") return { context: remark("openOne") };
  const notices: string[] = [];
  const caller: Caller = { actor: "person", cwd: hook.cwd, env, onNotice: (text) => notices.push(text) };
  try {
    const goalId =
      request.kind === "open"
        ? await openFor(request.line, { ...caller, sessionId: hook.sessionId }, ownId)
        : await goalToContinue(request, caller, hook, ownId);
    if (goalId === undefined) return undefined;
    const visit = { env, goalId, sessionId: hook.sessionId, local: hook.local, afresh: goalId !== ownId };
    const say = await PlainSession.visit(visit, (session) => takeUp(session, hook));
    return { ...say, notice: lines(...notices, say.notice ?? "") };
  } catch (error) {
    if (!(error instanceof GoalError)) throw error;
    // The person meant this work to be held to a goal, so no model call is spent without one.
    return {
      reply: `goal-shell: ${error instanceof SeveralGoals ? error.withWay('say "continue goal ID"') : error.message}`,
    };
  }
}

/** Any other prompt in a session that has an open goal: the person's, ours or Copilot's own. */
export async function answerPrompt(session: PlainSession, hook: InstalledHook): Promise<Say> {
  const { engine, goal } = session;
  const { env } = engine;
  const wasActive = session.active;
  const mayBePersons = !isAutomatic(hook.prompt) && !isOurPrompt(hook.prompt);
  await session.catchUp(mayBePersons ? hook.stamp : undefined);
  if (mayBePersons) await session.hearPrompt(hook.prompt, session.state);
  if (session.active) {
    if (goal.progress.passes === 0) return takeUp(session, hook);
    beginTurn(session);
    return { context: lines(...engine.session.restate()) };
  }
  lowerFlags(env, hook.sessionId);
  if (session.stoppedInOwnTurn && isNudge(hook.prompt)) return endAutopilot(session);
  session.leaveTurn();
  return wasActive ? { notice: outcomeText(goal) } : {};
}

/** Autopilot would go on spending on a goal that has stopped, and only the agent or the person can end it. */
async function endAutopilot({ cursor, goal, engine }: PlainSession): Promise<Say> {
  cursor.nudges += 1;
  if (cursor.nudges === 1) {
    raise(engine.env, "turns", cursor.sessionId);
    return { context: remark("leaveAutopilot", { reason: goal.reason }) };
  }
  await sleep(NUDGE_WAIT_MS);
  return { reply: "goal-shell: the goal has stopped, so autopilot gets no more model calls. Press Ctrl+C to end it." };
}

async function openFor(line: string, caller: Caller, ownId: string | undefined): Promise<string | undefined> {
  const { objective, options } = parseGoalLine(line);
  if (options.hiddenCheck?.length) {
    throw new GoalError(
      "The agent reads this prompt, so it cannot hold a hidden check. Add one with `goalctl set hidden-check CMD`.",
    );
  }
  if (objective === "" && ownId !== undefined) return amendFor(options, { ...caller, id: ownId });
  const input = { replaceExisting: ownId !== undefined };
  const reply = await callGoal({ ...caller, verb: "open", objective, options, input, mayForce: false });
  if (!reply.ok) throw new GoalError(reply.error);
  return reply.goal?.id;
}

/** Flags with no objective change the session's goal. */
async function amendFor(given: GoalOptions, caller: Caller): Promise<string | undefined> {
  const options = addedRequirements(lookUp(caller, false)?.goal.requirements ?? [], given);
  const reply = await callGoal({ ...caller, verb: "set", options });
  if (!reply.ok) throw new GoalError(reply.error);
  return reply.goal?.id;
}

async function goalToContinue(
  { named, id }: Extract<GoalRequest, { kind: "continue" }>,
  caller: Caller,
  { sessionId, local }: InstalledHook,
  ownId: string | undefined,
): Promise<string | undefined> {
  if (named) {
    const goalId = id === undefined && ownId !== undefined ? ownId : lookUp({ ...caller, id }, false)?.goal.id;
    if (goalId !== undefined && isHosted(caller.env, goalId)) {
      throw new GoalError(`Goal ${goalId} is being run by goal-shell or \`goalctl run\`. Go on with it there.`);
    }
    if (ownId !== undefined && goalId !== ownId) {
      throw new GoalError(`This session already has goal ${ownId}. Start a new session for another.`);
    }
    return goalId;
  }
  if (ownId === undefined) return undefined;
  return PlainSession.visit({ env: caller.env, goalId: ownId, sessionId, local }, async (session) => {
    await session.catchUp();
    return session.goal.outcome === "interrupted" ? ownId : undefined;
  });
}

async function takeUp(session: PlainSession, { sessionId }: InstalledHook): Promise<Say> {
  const { engine, goal } = session;
  await session.catchUp();
  // More passes cannot settle what only a person can.
  if (goal.status === "review") return { reply: outcomeText(goal) };
  await engine.person.resume();
  engine.session.attach(sessionId);
  const turns = new HookTurns(session, "prompt");
  await runLoop(session, turns, FIRST_PROMPT);
  const context = turns.answer;
  if (context === undefined) return { reply: outcomeText(goal) };

  beginTurn(session);
  const unproved = !hasCommands(goal.settings) ? " With no --check, nothing can prove it." : "";
  return { context, notice: `goal-shell holds this session to the goal "${oneLine(goal.objective, 80)}".${unproved}` };
}

function beginTurn(session: PlainSession): void {
  const {
    cursor,
    engine: { env },
  } = session;
  session.beginTurn();
  cursor.nudges = 0;
  lowerFlags(env, cursor.sessionId, ["brakes"]);
  raise(env, "turns", cursor.sessionId);
}

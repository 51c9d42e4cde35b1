import { type Countdown, FIRST_PROMPT, type Prompt } from "../../policy/next-step";
import type { Conversation } from "../session/conversation";
import type { GoalSession } from "../session/goal-session";
import { Delivery } from "./delivery";
import { goOnInNewSession } from "./new-session";
import { TurnWait } from "./turn-wait";

/** Prompts the agent, waits for its turn to end and has the turn judged, until the goal stops or `signal` aborts. */
export async function runLoop(
  session: GoalSession,
  talk: Conversation,
  countdown: Countdown | null,
  signal: AbortSignal,
): Promise<void> {
  const { engine } = session;
  const wait = new TurnWait(session, talk, signal);
  let outages = 0;
  // An answer resumes a goal just before its turn begins, and that turn is judged before any prompt of ours.
  let { personPrompts } = talk;
  engine.passes.canStartSession = true;
  await engine.evidence.prepare();
  for (let prompt: Prompt | undefined = { ...FIRST_PROMPT, countdown }; prompt !== undefined; ) {
    const { lastMessage } = talk.state;
    if (prompt.newSession !== undefined) await goOnInNewSession(engine, talk, prompt.newSession, signal);
    if (prompt.newAttempt) await engine.goingBack.startAttempt(lastMessage);
    session.cutShort = null;
    await new Delivery(engine, talk, personPrompts, signal).deliver(prompt);
    await wait.untilAgentIsIdle();

    const { failure } = talk.state;
    const personSpoke = talk.personPrompts > personPrompts;
    personPrompts = talk.personPrompts;
    prompt = await session.endTurn(talk.state, { outages, personSpoke });
    if (failure === null) outages = 0;
    else if (failure.cause === "outage" || failure.cause === "quota") outages += 1;
  }
}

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
  await engine.evidence.prepare();
  for (let prompt: Prompt | undefined = { ...FIRST_PROMPT, countdown }; prompt !== undefined; ) {
    if (prompt.newSession !== undefined) await goOnInNewSession(engine, talk, prompt.newSession, signal);
    const { personPrompts } = talk;
    session.cutShort = null;
    await new Delivery(engine, talk, signal).deliver(prompt);
    await wait.untilAgentIsIdle();

    const { failure } = talk.state;
    prompt = await session.endTurn(talk.state, { outages, personSpoke: talk.personPrompts > personPrompts });
    if (failure === null) outages = 0;
    else if (failure.cause === "outage" || failure.cause === "quota") outages += 1;
  }
}

import type { Prompt } from "../../policy/next-step";
import type { Conversation } from "../session/conversation";
import type { GoalSession } from "../session/goal-session";
import { Delivery } from "./delivery";
import type { EndedTurn, Turns } from "./loop";
import { goOnInNewSession } from "./new-session";
import { TurnWait } from "./turn-wait";

/** The turns of an agent that this process hosts. Both steps reject once `signal` aborts. */
export class LiveTurns implements Turns {
  readonly #wait: TurnWait;
  #outages = 0;
  /** An answer resumes a goal just before its turn begins, and that turn is judged before any prompt of ours. */
  #personPrompts: number;

  constructor(
    private readonly session: GoalSession,
    private readonly talk: Conversation,
    private readonly signal: AbortSignal,
  ) {
    this.#wait = new TurnWait(session, talk, signal);
    this.#personPrompts = talk.personPrompts;
  }

  async start(prompt: Prompt): Promise<void> {
    const { session, talk, signal } = this;
    const { engine } = session;
    const { lastMessage } = talk.state;
    if (prompt.newSession !== undefined) await goOnInNewSession(engine, talk, prompt.newSession, signal);
    if (prompt.newAttempt) await engine.goingBack.startAttempt(lastMessage);
    session.beginTurn();
    await new Delivery(engine, talk, this.#personPrompts, signal).deliver(prompt);
  }

  async untilEnd(): Promise<EndedTurn> {
    await this.#wait.untilAgentIsIdle();
    const { state, personPrompts } = this.talk;
    const turn = { state, outages: this.#outages, personSpoke: personPrompts > this.#personPrompts };
    this.#personPrompts = personPrompts;
    if (state.failure === null) this.#outages = 0;
    else if (state.failure.cause === "outage" || state.failure.cause === "quota") this.#outages += 1;
    return turn;
  }
}

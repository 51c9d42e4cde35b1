import type { Prompt, TurnEnd } from "../../policy/next-step";
import type { GoalSession } from "../session/goal-session";
import type { SessionState } from "../session/session-state";

export interface EndedTurn extends Pick<TurnEnd, "outages" | "personSpoke"> {
  state: SessionState;
}

/** How the loop meets the agent's turns: over a live link, or from inside one of plain Copilot's hooks. */
export interface Turns {
  start(prompt: Prompt): Promise<void>;
  /** Resolves with undefined if this process will not see the turn end. */
  untilEnd(): Promise<EndedTurn | undefined>;
}

/** Has each turn judged and starts the next, until the goal stops. With `first`, it starts a turn before all else. */
export async function runLoop(session: GoalSession, turns: Turns, first?: Prompt): Promise<void> {
  if (first !== undefined) {
    await session.engine.evidence.prepare();
    await turns.start(first);
  }
  for (let turn = await turns.untilEnd(); turn !== undefined; turn = await turns.untilEnd()) {
    const { state, ...facts } = turn;
    const prompt = await session.endTurn(state, facts);
    if (prompt === undefined) return;
    await turns.start(prompt);
  }
}

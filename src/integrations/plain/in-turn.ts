import type { Engine } from "../../engine/engine";
import type { Request } from "../../engine/requests";
import type { Goal } from "../../goal/goal";
import { isRaised } from "./flags";
import { PlainSession } from "./session";

/** The goal's engine, brought up to date, if installed hooks are following this turn and will seal a claim at its end. */
export async function engineInTurn(
  goal: Goal,
  { via }: Request,
  sessionId: string,
  env: NodeJS.ProcessEnv,
): Promise<Engine | undefined> {
  if (!isRaised(env, "turns", sessionId)) return undefined;
  // The request is answered outside the visit, so that the hooks of parallel calls do not wait for its checks.
  return PlainSession.visit({ env, goalId: goal.id, sessionId, local: false, inTurn: true }, async (session) => {
    await session.catchUp(({ role }) => role === (via === "tool" ? "goal" : "shell"));
    return session.engine;
  });
}

import type { Engine } from "../../engine/engine";
import type { Reply, Request } from "../../engine/requests";
import type { Goal } from "../../goal/goal";
import { PlainSession } from "./session";

/** Answers the agent in a turn that installed hooks follow: the stop hook will seal an accepted claim. */
export async function answerInTurn(
  { id: goalId, sessionId }: Goal,
  request: Request,
  env: NodeJS.ProcessEnv,
  onEngine: (engine: Engine) => void,
): Promise<Reply> {
  // The checks run outside the visit, so that the hooks of parallel calls do not wait for them.
  const engine = await PlainSession.visit(
    { env, goalId, sessionId: sessionId ?? "", local: false },
    async (session) => {
      await session.catchUp(({ role }) => role === (request.via === "tool" ? "goal" : "shell"));
      return session.engine;
    },
  );
  onEngine(engine);
  return engine.handle(request, true);
}

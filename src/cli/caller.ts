import { resolve } from "node:path";
import { GoalError } from "../goal/errors";
import type { Goal } from "../goal/goal";
import { actorOf } from "../integrations/requests/actor";
import { type Caller, lookUp } from "../integrations/requests/goal-lookup";
import { note } from "./output";
import { chosenByVariables } from "./predecessor";

export interface WhichFlags {
  id?: string;
  sessionId?: string;
  cwd?: string;
  home?: string;
  stateRoot?: string;
}

/** Works out who runs this command and which goal they mean. */
export function callerOf({ id, sessionId, cwd, home, stateRoot }: WhichFlags, env: NodeJS.ProcessEnv): Caller {
  const chosen = chosenByVariables(env);
  return {
    actor: actorOf(env),
    id,
    sessionId: sessionId || chosen.sessionId,
    cwd: resolve(cwd || chosen.cwd || "."),
    env,
    predecessor: { home, stateRoot },
    onNotice: note,
  };
}

/** Returns the open goal, or else the latest one, for a verb that only reads. */
export function goalToRead(flags: WhichFlags, env: NodeJS.ProcessEnv): Goal {
  const found = lookUp(callerOf(flags, env), true);
  if (found === undefined) throw new GoalError("There is no goal here. `goalctl list` shows those elsewhere.");
  for (const problem of found.problems) note(`Warning: ${problem}`);
  return found.goal;
}

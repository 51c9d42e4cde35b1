import { isInsideCopilot } from "../../agent/copilot/environment";
import type { Actor } from "../../goal/records";

/** Who is behind a command that was started with this environment. */
export function actorOf(env: NodeJS.ProcessEnv): Actor {
  return isInsideCopilot(env) || isInsideCheck(env) ? "agent" : "person";
}

export function isInsideCheck(env: NodeJS.ProcessEnv): boolean {
  return Boolean(env.GOAL_SHELL_CHECK);
}

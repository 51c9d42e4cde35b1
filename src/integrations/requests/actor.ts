import { isInsideCopilot } from "../../agent/copilot/environment";
import type { Actor } from "../../goal/records";

export function actorOf(env: NodeJS.ProcessEnv): Actor {
  return isInsideCopilot(env) || isInsideCheck(env) ? "agent" : "person";
}

export function isInsideCheck(env: NodeJS.ProcessEnv): boolean {
  return Boolean(env.GOAL_SHELL_CHECK);
}

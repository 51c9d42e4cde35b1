import { createCopilot } from "../../../agent/copilot/copilot";
import { landCompleted } from "../../../backlog/run-backlog";
import { GoalError } from "../../../goal/errors";
import type { GoalView } from "../../../goal/view";
import { interruptible } from "../../interruptible";

/** Lands the backlog item whose goal the person has approved. The approval stands even if the landing fails. */
export async function landApproved(goal: GoalView, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  try {
    return await interruptible((signal) => landCompleted(goal, createCopilot(env, []), signal));
  } catch (error) {
    if (!(error instanceof GoalError)) throw error;
    return `It has not landed yet, and will with the backlog's next run. ${error.message}`;
  }
}

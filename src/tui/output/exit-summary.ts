import { betterPassWords } from "../../goal/attempts";
import { usageText } from "../../goal/status-text";
import { oneLine, plainText } from "../../goal/text";
import type { GoalView } from "../../goal/view";
import { trailReport } from "../../trail/trail-report";

const NEXT_STEPS: Partial<Record<GoalView["status"], string>> = {
  complete: "`goalctl receipt` prints the proof.",
  cancelled: "",
  review: "Start goal-shell here to review it, or see `goalctl diff`.",
};

/** Returns what is printed about the goal when the shell ends. */
export async function exitSummary(goal: GoalView, env: NodeJS.ProcessEnv): Promise<string> {
  const trail = goal.settings.commit ? await trailReport(goal.id, env) : undefined;
  const rows = [
    `Goal      ${oneLine(goal.objective, 200)}`,
    `Outcome   ${oneLine(goal.reason)}`,
    `Used      ${usageText(goal)}`,
    goal.betterPass !== null && betterPassWords(goal.betterPass),
    NEXT_STEPS[goal.status] ?? "Start goal-shell here, or `goalctl run`, to go on with it.",
    trail?.text,
  ];
  return `\n${plainText(rows.filter(Boolean).join("\n"))}\n`;
}

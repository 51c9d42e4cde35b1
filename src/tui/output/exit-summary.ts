import { betterPassWords } from "../../goal/attempts";
import { usageText } from "../../goal/status-text";
import { oneLine, plainText } from "../../goal/text";
import type { GoalView } from "../../goal/view";
import { wayOn } from "../../integrations/way-on";
import { trailReport } from "../../trail/trail-report";

export async function exitSummary(goal: GoalView, env: NodeJS.ProcessEnv): Promise<string> {
  const trail = goal.settings.commit ? await trailReport(goal.id, env) : undefined;
  const rows = [
    `Goal      ${oneLine(goal.objective, 200)}`,
    `Outcome   ${oneLine(goal.reason)}`,
    `Used      ${usageText(goal)}`,
    goal.betterPass !== null && betterPassWords(goal.betterPass),
    wayOn(goal, { cwd: process.cwd(), env, hosted: false }).text,
    trail?.text,
  ];
  return `\n${plainText(rows.filter(Boolean).join("\n"))}\n`;
}

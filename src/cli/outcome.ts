import { UsageError } from "../goal/errors";
import { usageText } from "../goal/status-text";
import type { GoalView } from "../goal/view";
import { trailReport } from "../trail/trail-report";
import { EXIT_CODES, note, print } from "./output";

/** Prints how a goal ended, for `run` and `wait`, and resolves with the exit code. */
export async function reportOutcome(
  goal: GoalView,
  json: boolean | undefined,
  env: NodeJS.ProcessEnv,
): Promise<number> {
  if (goal.cause === "check-setup")
    throw new UsageError(`${goal.reason} To go on anyway, add --force. Nothing was spent.`);
  const outcome = goal.outcome ?? "interrupted";
  const trail = goal.settings.commit ? await trailReport(goal.id, env) : undefined;
  const text = [outcomeText(goal), trail?.text].filter(Boolean).join("\n");
  if (json || outcome === "error") note(text);
  if (json || outcome !== "error") print(json, { ok: outcome === "achieved", outcome, goal, trail }, text);
  return EXIT_CODES[outcome];
}

function outcomeText(goal: GoalView): string {
  const next = {
    complete: "`goalctl receipt` prints the proof.",
    cancelled: "",
    review: "See `goalctl diff`, then `goalctl approve` or `goalctl reject NOTE`.",
  }[goal.status as string];
  return [goal.reason, usageText(goal), next ?? "`goalctl run` goes on from here."].filter(Boolean).join("\n");
}

import { UsageError } from "../goal/errors";
import { stopLines } from "../goal/status-text";
import type { GoalView } from "../goal/view";
import { isHosted } from "../integrations/requests/dispatch";
import { wayOn } from "../integrations/way-on";
import { withForceHint } from "../policy/what-next";
import { trailReport } from "../trail/trail-report";
import { EXIT_CODES, note, print } from "./output";

/** Prints how a goal ended, for `run` and `wait`, and resolves with the exit code. */
export async function reportOutcome(
  goal: GoalView,
  json: boolean | undefined,
  env: NodeJS.ProcessEnv,
): Promise<number> {
  if (goal.cause === "check-setup") throw new UsageError(`${withForceHint(goal.reason)} Nothing was spent.`);
  const outcome = goal.outcome ?? "interrupted";
  const trail = goal.settings.commit ? await trailReport(goal.id, env) : undefined;
  const next = wayOn(goal, { cwd: process.cwd(), env, hosted: isHosted(env, goal.id) });
  const text = [goal.reason, ...stopLines(goal), next.text, trail?.text].filter(Boolean).join("\n");
  const result = { ok: outcome === "achieved", outcome, goal, trail, next: next.command ?? undefined };
  if (json || outcome === "error") note(text);
  if (json || outcome !== "error") print(json, result, text);
  return EXIT_CODES[outcome];
}

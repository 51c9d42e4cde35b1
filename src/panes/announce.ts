import { oneLine } from "../goal/text";
import type { GoalView } from "../goal/view";
import { checkWords, costWords, reasonWords, statusWord, waitLabel } from "../goal/view-words";

const CAP_WARNING_SHARE = 0.8;

/**
 * Lists what changed, as plain lines for a screen reader. Clocks, drift and checks that only went stale are left out.
 */
export function announce(previous: GoalView | null, next: GoalView | null): string[] {
  if (!next) return previous ? ["No goal is open."] : [];
  const before = previous?.id === next.id ? facts(previous) : new Map<string, string>();
  return [...facts(next)].filter(([key, text]) => before.get(key) !== text).map(([, text]) => oneLine(text, 300));
}

function facts(goal: GoalView): Map<string, string> {
  const { status, settings, waiting, inspection } = goal;
  const said = new Map([["objective", `Goal: ${goal.objective}`]]);
  said.set("status", `Goal ${statusWord(goal)}.${status === "active" ? "" : ` ${reasonWords(goal)}`}`);
  if (goal.passes > 0) said.set("pass", `Pass ${goal.passes} of ${settings.maxPasses}.`);
  for (const check of goal.checks) {
    if (["unrun", "running", "stale"].includes(check.state)) continue;
    said.set(`check ${check.command}`, `Check ${check.command}: ${checkWords(check, settings.repeat)}.`);
  }
  if (waiting) said.set("waiting", waitLabel(waiting));
  if (goal.inspecting) said.set("inspector", "The Inspector is at work.");
  else if (inspection) said.set("inspector", `The Inspector's verdict: ${inspection.verdict}.`);
  if (goal.queue.length > 0)
    said.set("queue", `Queue: ${goal.queue.filter(({ state }) => state === "open").length} left.`);
  for (const warning of goal.warnings) said.set(`warning ${warning}`, `Warning: ${warning}`);
  for (const { name, state } of goal.workers) said.set(`worker ${name}`, `Worker ${name}: ${state}.`);
  if (settings.maxCredits !== null && !goal.creditsReported) {
    said.set("cap", "No credits are reported, so the cap cannot work.");
  } else if (settings.maxCredits !== null && goal.credits >= settings.maxCredits * CAP_WARNING_SHARE) {
    said.set("cap", `${CAP_WARNING_SHARE * 100}% of the credit cap is spent.`);
  }
  if (goal.closedAt) said.set("cost", `It cost ${costWords(goal, goal)}.`);
  return said;
}

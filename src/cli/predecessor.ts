// What scripts written for copilot-goal-system type and expect. Its stored goals and hooks: integrations/predecessor/.
import type { Reply } from "../engine/requests";
import type { Refusal } from "../goal/errors";
import type { Flag } from "./verb";

/** Its scripts look for exactly this answer to `--self-test`. */
export const READY = "copilot-goal-system goalctl ready";

/** It accepted these flags on every verb. */
export const STATE_FLAGS: readonly Flag[] = [
  { names: ["--home"], value: "DIR", description: "Import copilot-goal-system's goals from DIR/.copilot" },
  { names: ["--state-root"], value: "DIR", description: "Import its goals from this state folder" },
  { names: ["--workspace-state-root"], value: "DIR", description: "Accepted, and not needed" },
];

/** The goal that its variables name, for a command whose flags name none. */
export function chosenByVariables(env: NodeJS.ProcessEnv): { sessionId?: string; cwd?: string } {
  return { sessionId: env.GOAL_SYSTEM_SESSION_ID || undefined, cwd: env.GOAL_SYSTEM_CWD || undefined };
}

/** The refusals that copilot-goal-system would not have made, with the rule behind each. */
const RULES: Partial<Record<Refusal, string>> = {
  "gap:checks": "goal-shell runs the checks itself",
  "gap:queue": "finishing never erases blockers or remaining work",
  "gap:coverage": "each requirement needs evidence that names it",
  "issue-without-evidence": "an issue is closed only with evidence",
  "no-blocker": "a block needs a blocker",
  "goal-closed": "a closed goal stays closed",
  "persons-terms": "the agent cannot rewrite or replace the user's goal",
  "persons-resume": "the agent cannot resume a goal that has stopped",
  "persons-cancel": "the agent cannot cancel the user's goal",
};
const NO_PROOF = "the agent's word is no proof, so a goal that nothing proves waits for a person";

/** Returns a line that explains why this reply is stricter than copilot-goal-system's would be, if it is. */
export function differenceNote({ refusals = [], goal }: Reply, wentToReview: boolean): string | undefined {
  // It too refused a claim while an issue was open.
  const onlyIssues = goal?.remaining.length === 0 && goal.blockers.length === 0;
  const stricter = refusals.filter((refusal) => refusal !== "gap:queue" || !onlyIssues);
  const rules = [...(wentToReview ? [NO_PROOF] : []), ...stricter.flatMap((refusal) => RULES[refusal] ?? [])];
  return rules.length === 0 ? undefined : `Stricter than copilot-goal-system: ${rules.join("; ")}.`;
}

import type { Reply } from "../engine/requests";

/** Each pattern recognises a refusal that copilot-goal-system would not have made, and names the rule behind it. */
const DIFFERENCES: readonly [sign: RegExp, rule: string][] = [
  [/^Needs your review/, "the agent's word is no proof, so a goal that nothing proves waits for a person"],
  [/^- checks: /m, "goal-shell runs the checks itself"],
  [/^- queue: .*\b[TB]\d+ /m, "finishing never erases blockers or remaining work"],
  [/no evidence for R\d/, "each requirement needs evidence that names it"],
  [/resolvedIssues closes no issue/, "an issue is closed only with evidence"],
  [/^Name the blocker/, "a block needs a blocker"],
  [/and cannot change\./, "a closed goal stays closed"],
  [/only the user can (change|replace) it/, "the agent cannot rewrite or replace the user's goal"],
  [/only the user can resume it/, "the agent cannot resume a goal that has stopped"],
  [/The agent asked to cancel/, "the agent cannot cancel the user's goal"],
];

/** Returns a line that explains why this reply is stricter than copilot-goal-system's would be, if it is. */
export function differenceNote(reply: Reply): string | undefined {
  const text = reply.ok ? reply.text : reply.error;
  const rules = DIFFERENCES.filter(([sign]) => sign.test(text)).map(([, rule]) => rule);
  return rules.length === 0 ? undefined : `Stricter than copilot-goal-system: ${rules.join("; ")}.`;
}

import { autopilotObjective } from "../../agent/copilot/installed-hook";

export type GoalRequest =
  /** `line` is the objective with any goal flags; empty when the person means what was said before. */
  | { kind: "open"; line: string }
  /** `named` is false for a bare "continue", which can only mean this session's own goal. */
  | { kind: "continue"; named: boolean; id?: string };

const POLITE = String.raw`^\s*(?:(?:ok(?:ay)?|now|please)[,.]?\s+)*`;
// The mark after the phrase is what tells "New goal: …" from "Goal mode is broken, why?".
const OPENING = new RegExp(
  String.raw`${POLITE}(?:new goal|goal mode|(?:set|start|open) (?:a|the) (?:new )?goal|turn this into a goal|keep working until this is done)(?:[ \t]*[:\n]|[ \t]+[-–—]\s|[.!]?\s*$)([\s\S]*)`,
  "i",
);
const SLASH = /^\s*\/goal(?:\s+|$)([\s\S]*)/i;
const CONTINUING = new RegExp(
  String.raw`${POLITE}(?:continue(?: with| from| working on)?|resume|carry on with|keep working on|work on|take up|finish)\s+(?:(?:the|my|our|this)\s+)?(?:(?:active|open|current|paused)\s+)?goal(?: state)?(?:\s+((?:goal-)?[0-9a-f][0-9a-f-]{3,})\b)?(?=\s*(?:$|[.,;:!\n])|\s+(?:and|please|now|until|from|where|in this)\b)`,
  "i",
);
const BARE = new RegExp(String.raw`${POLITE}(?:continue|resume|keep going|go on|carry on)(?:,? please)?[.!]?\s*$`, "i");

/** What a prompt asks of goals. Only its opening words count, so that no mention or question starts one. */
export function readGoalRequest(prompt: string): GoalRequest | undefined {
  const line = (autopilotObjective(prompt) ?? SLASH.exec(prompt)?.[1] ?? OPENING.exec(prompt)?.[1])?.trim();
  const continuing = CONTINUING.exec(line ?? prompt);
  if (continuing !== null) return { kind: "continue", named: true, id: continuing[1] };
  if (BARE.test(line ?? prompt)) return { kind: "continue", named: line !== undefined };
  return line === undefined ? undefined : { kind: "open", line };
}

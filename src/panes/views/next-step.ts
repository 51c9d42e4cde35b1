import type { Action, Bindings } from "../../config/keys";
import { hasNoCheck } from "../../goal/proof-words";
import { isFinal } from "../../goal/records";
import type { GoalView } from "../../goal/view";
import { raisedLimits } from "../../policy/raised-limits";
import { clickable, type Line, span, wrap } from "../draw/lines";
import { chord } from "../hints";

/** What the person can do about the goal as it stands, with the key that does it. */
export function nextSteps(goal: GoalView, bindings: Bindings, width: number, run?: (action: Action) => void): Line[] {
  const step = (action: Action, words: (keys: string) => string, lead: Line = []): Line[] =>
    wrap(words(chord(bindings, action)), width, { tone: "warning", lead }).map((line) =>
      run ? clickable(line, () => run(action)) : line,
    );
  const noCheck = (keys: string): string => `No check, so nothing can prove this goal. ${keys} adds one.`;
  const way = wayOf(goal);
  return [
    ...(hasNoCheck(goal) && !isFinal(goal.status) ? step("goal", noCheck, [span("! ", "warning")]) : []),
    ...(way === null ? [] : step(way[0], (keys) => `${keys} to ${way[1]}`)),
  ];
}

export function canCommit({ status, settings, changedFiles }: GoalView): boolean {
  return status === "complete" && !settings.commit && changedFiles.count > 0;
}

function wayOf(goal: GoalView): [Action, string] | null {
  const { status, cause } = goal;
  if (canCommit(goal)) return ["close", "commit the change"];
  if (status === "review") return ["audit", "approve or reject"];
  if (status !== "paused" && status !== "blocked") return null;
  if (Object.keys(raisedLimits(goal)).length > 0) return ["pause", "raise it and go on"];
  return ["pause", cause === "agent-blocked" ? "go on, or type your answer to Copilot" : "go on"];
}

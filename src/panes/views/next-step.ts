import type { Action, Bindings } from "../../config/keys";
import { hasNoCheck } from "../../goal/proof-words";
import { isFinal } from "../../goal/records";
import type { GoalView } from "../../goal/view";
import { type Move, nextMove } from "../../policy/what-next";
import { clickable, type Line, span, wrap } from "../draw/lines";
import { chord } from "../hints";

const KEYS: Record<Move, [Action, words: string] | null> = {
  commit: ["close", "commit the change"],
  "read-proof": null,
  review: ["audit", "approve or reject"],
  "raise-limit": ["pause", "raise it and go on"],
  answer: ["pause", "go on, or type your answer to Copilot"],
  "go-on": ["pause", "go on"],
};

export function nextSteps(goal: GoalView, bindings: Bindings, width: number, run?: (action: Action) => void): Line[] {
  const step = (action: Action, words: (keys: string) => string, lead: Line = []): Line[] =>
    wrap(words(chord(bindings, action)), width, { tone: "warning", lead }).map((line) =>
      run ? clickable(line, () => run(action)) : line,
    );
  const noCheck = (keys: string): string => `No check, so nothing can prove this goal. ${keys} adds one.`;
  const move = nextMove(goal);
  const way = move && KEYS[move];
  return [
    ...(hasNoCheck(goal) && !isFinal(goal.status) ? step("goal", noCheck, [span("! ", "warning")]) : []),
    ...(way === null ? [] : step(way[0], (keys) => `${keys} to ${way[1]}`)),
  ];
}

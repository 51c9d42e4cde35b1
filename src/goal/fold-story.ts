import type { GoalEvent } from "./events";
import type { Goal } from "./goal";

/** This part of the fold runs first, while the goal still holds the claim that a resume clears. */
export function foldStory({ story, claim }: Goal, event: GoalEvent): void {
  if (event.type === "agent-said") story.lastWords = event.text;
  if (event.type === "launched") story.launch = event.launch;
  if (event.type === "claimed") story.testReasons = [...new Set([...story.testReasons, ...event.changedTests])];
  if (event.type === "resumed" && claim !== null) {
    story.earlierSummaries = [...new Set([...story.earlierSummaries, claim.summary])];
  }
}

import type { GoalEvent } from "./events";
import type { GoalState } from "./goal";
import { normalise, saysSomething } from "./wording";

/** The first summary is kept, and this many of the latest. */
const LATEST_SUMMARIES = 3;

/** This part of the fold runs first, while the goal still holds the claim that a resume clears. */
export function foldStory({ story, claim, evidence }: GoalState, event: GoalEvent): void {
  if (event.type === "agent-said") story.lastWords = event.text;
  if (event.type === "launched") story.launch = event.launch;
  if (event.type === "claimed") story.testReasons = [...new Set([...story.testReasons, ...event.changedTests])];
  // A claim on unchanged files tells of no part of a change.
  if (event.type === "claim-refused" && evidence.files?.changed === 0) story.summaries = [];
  if (event.type === "attempt-started") story.summaries = [];
  if (event.type === "claimed") story.summaries = withSummary(story.summaries, event.summary);
  if (event.type === "summarised") story.summaries = event.summaries.reduce(withSummary, story.summaries);
  if (event.type === "resumed" && claim !== null) {
    story.earlierSummaries = [...new Set([...story.earlierSummaries, claim.summary])];
  }
}

function withSummary(earlier: string[], summary: string): string[] {
  if (!saysSomething(summary)) return earlier;
  const all = [...earlier.filter((each) => !repeats(summary, each)), summary];
  return all.filter((_, at) => at === 0 || at >= all.length - LATEST_SUMMARIES);
}

/** Whether a summary has more than two thirds of an earlier one's words, and so takes its place. */
function repeats(summary: string, earlier: string): boolean {
  const [words, known] = [new Set(normalise(earlier).split(" ")), new Set(normalise(summary).split(" "))];
  return [...words].filter((word) => known.has(word)).length * 3 > words.size * 2;
}

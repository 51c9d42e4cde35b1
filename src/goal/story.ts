import * as z from "zod/mini";

/** How the agent was last started for the goal. It is only ever shown, so that no permission is reused unasked. */
export const launchSchema = z.object({
  by: z.enum(["run", "shell"]),
  /** The person's flags for the agent, without those that choose a session or a prompt. */
  flags: z.array(z.string()),
  /** The names of the flags that are not kept, because their values hold a secret. */
  withheld: z.array(z.string()),
});
export type GoalLaunch = z.infer<typeof launchSchema>;

/** What a person who comes back to the goal needs, and no rule depends on. */
export interface Story {
  lastWords: string | null;
  testReasons: string[];
  /** The summaries of the claims that went to the person and were then worked on further. */
  earlierSummaries: string[];
  /** Oldest first, the claims' summaries that together tell of the whole change. A later one often tells only of a fix. */
  summaries: string[];
  launch: GoalLaunch | null;
}

export function noStory(): Story {
  return { lastWords: null, testReasons: [], earlierSummaries: [], summaries: [], launch: null };
}

/** The agent's account of the whole change, however many claims it took. */
export function wholeSummary({ story }: { story: Story }): string {
  const sentences = story.summaries.map((summary) => summary.trim());
  return sentences
    .map((text, at) => (at === sentences.length - 1 || /[.!?]$/.test(text) ? text : `${text}.`))
    .join(" ");
}

import { oneLine } from "../../goal/text";
import type { Panes } from "../../panes/panes";

/** After `run` or `swarm`, a flag, a quote, a capital or one of these verbs can only begin an objective of its own. */
const STARTS_OBJECTIVE =
  /^(?:$|[-"'“]|\p{Lu}|(?:add|bring|change|convert|create|delete|ensure|find|finish|fix|get|implement|improve|keep|make|migrate|move|reduce|refactor|remove|rename|replace|rewrite|set|speed|split|update|upgrade|write)\s)/u;

/** Asks what a line such as "run the migration" means, where its first word may be a verb or part of the objective. */
export async function verbOrObjective(
  panes: Pick<Panes, "choose">,
  verb: string,
  rest: string,
): Promise<"verb" | "objective" | null> {
  if (STARTS_OBJECTIVE.test(rest)) return "verb";
  return panes.choose<"verb" | "objective">({
    title: "Which do you mean?",
    text: `"${verb}" may begin your objective, or hand the rest of the line to background workers.`,
    choices: [
      { value: "objective", label: "Work on it here", description: oneLine(`Objective: ${verb} ${rest}`, 70) },
      { value: "verb", label: "Work in the background", description: oneLine(`Objective: ${rest}`, 70) },
    ],
  });
}

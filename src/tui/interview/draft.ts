import type { GoalDraft, GoalOptions, SuggestedCheck } from "../../goal/settings";
import { oneLine } from "../../goal/text";
import type { Interview } from "./interview";

/** Returns the goal for the dialog. With no proposal, it holds the person's request and answers for them to edit. */
export function draftOf({ request, answers, conventions, proposal }: Interview, defaults: GoalOptions): GoalDraft {
  const scope =
    proposal === null
      ? answers.map(({ question, answer }) => oneLine(`${question} ${answer}`))
      : [
          ...proposal.inScope.map((text) => `In scope: ${text}`),
          ...proposal.outOfScope.map((text) => `Out of scope: ${text}`),
        ];
  const require = [...new Set([...(defaults.require ?? []), ...(proposal?.criteria ?? [])])];
  return {
    objective: proposal?.objective ?? request,
    options: { ...defaults, require },
    scope,
    constraints: conventions,
  };
}

/** Checks run outside Copilot's permission prompts, so a command that a model made up is never ticked for the person. */
export function suggestionsOf({ proposal }: Interview, discovered: SuggestedCheck[]): SuggestedCheck[] {
  const proposed = (proposal?.checks ?? []).map(
    (command): SuggestedCheck => ({ command, role: "check", source: "Copilot's idea", unticked: true }),
  );
  return [...discovered, ...proposed];
}

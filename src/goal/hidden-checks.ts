// Nothing here may name a hidden check's command or output, since the agent can read the audit and the view.

import { hiddenCheckId } from "./check-id";
import { gap, holds, type Judgement } from "./finding";
import { currentSnapshot, type Goal } from "./goal";
import type { GoalOptions, Settings } from "./settings";
import type { SteeringEntry, TermValue } from "./steering-entry";
import { plural } from "./text";
import type { HiddenCheckView } from "./view";

/** With more tries than this, an agent could feel its way to what the check wants. */
export const MOST_HIDDEN_FAILURES = 3;

export function hiddenCheckViews(goal: Goal): HiddenCheckView[] {
  const { hidden } = goal.evidence;
  const results = hidden?.snapshot === currentSnapshot(goal) ? (hidden?.checks ?? []) : [];
  return goal.settings.hiddenCheck.map((_, at) => ({ id: hiddenCheckId(at), state: results[at]?.state ?? "unrun" }));
}

export function judgeHiddenChecks(goal: Goal): Judgement {
  const states = hiddenCheckViews(goal).map(({ state }) => state);
  const see = "`goalctl log --checks` shows you its output";
  if (states.includes("unusable")) {
    return {
      ...gap("person", `a hidden check cannot start, or changes the files; ${see}`),
      cause: "hidden-check-unusable",
    };
  }
  if (states.includes("fail")) {
    const times = goal.evidence.hiddenFailures;
    const failure =
      times < MOST_HIDDEN_FAILURES
        ? gap("agent", "a hidden check failed")
        : gap("person", `a hidden check failed ${times} times when the agent said it was done; ${see}`);
    return { ...failure, cause: "hidden-check-failed" };
  }
  if (states.includes("weakened")) {
    return {
      ...gap("person", "a hidden check passes, but a file that defines it was changed"),
      cause: "tests-changed",
    };
  }
  if (states.includes("unrun")) return gap("later", "the hidden checks run once everything else is in order");
  return holds(plural(states.length, "hidden check passes", "hidden checks pass"));
}

export function withoutHiddenCommands(settings: Settings): Settings {
  return { ...settings, hiddenCheck: settings.hiddenCheck.map((_, at) => hiddenCheckId(at)) };
}

/** A change of the hidden checks, with ids for commands. A command that is new has an id that the old list lacks. */
export function withoutHiddenChange(entry: SteeringEntry): SteeringEntry {
  if (entry.kind !== "changed" || entry.term !== "hiddenCheck") return entry;
  const commands = [...new Set([entry.from, entry.to].flat())];
  const ids = (list: TermValue): string[] => [list].flat().map((command) => hiddenCheckId(commands.indexOf(command)));
  return { ...entry, from: ids(entry.from), to: ids(entry.to) };
}

/** A form that was filled from the view gives the ids back. Each stands for the command that it replaced. */
export function withHiddenCommands(options: GoalOptions, { hiddenCheck: known }: Settings): GoalOptions {
  const commandOf = (given: string): string => known.find((_, at) => hiddenCheckId(at) === given) ?? given;
  return options.hiddenCheck === undefined ? options : { ...options, hiddenCheck: options.hiddenCheck.map(commandOf) };
}

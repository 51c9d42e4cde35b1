import { GOAL_FLAGS } from "../../config/goal-flags";
import { formatOptionValue } from "../../config/option-values";
import type { GoalDraft } from "../../goal/settings";

/** A draft as the arguments of `goalctl open`. Each value is joined to its flag, so that none can pass for a flag. */
export function goalArguments({ objective, options }: GoalDraft): string[] {
  const flags = GOAL_FLAGS.flatMap((flag) => {
    const value = options[flag.key];
    if (value === undefined) return [];
    const texts = Array.isArray(value) && value.length > 0 ? value : [formatOptionValue(flag, value)];
    return texts.map((text) => `${flag.flag}=${text}`);
  });
  return [`--objective=${objective}`, ...flags];
}

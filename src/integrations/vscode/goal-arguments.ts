import { flagValues } from "../../config/option-values";
import type { GoalDraft } from "../../goal/settings";

/** Returns the arguments of `goalctl open`. Each value is joined to its flag, so that none is taken for a flag. */
export function goalArguments({ objective, options }: GoalDraft): string[] {
  return [`--objective=${objective}`, ...flagValues(options).map(([{ flag }, text]) => `${flag}=${text}`)];
}

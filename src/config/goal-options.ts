import { UsageError } from "../goal/errors";
import type { GoalOptions } from "../goal/settings";
import { oneLine } from "../goal/text";
import { flagNamed, GOAL_FLAGS, type GoalFlag, switchNegatedBy } from "./goal-flags";
import { bareName, didYouMean } from "./nearest";
import { applyFlag, formatOptionValue, missingValue, type OptionValue, parseOptionValue } from "./option-values";

export { GOAL_FLAGS, type GoalFlag, type OptionKey } from "./goal-flags";

/**
 * Takes the goal flags out of `argv`. All else stays in `rest`, in order, as does `--` and all after it.
 * `takesValue` says whether the word after a foreign flag belongs to that flag.
 */
export function takeGoalFlags(
  argv: readonly string[],
  { takesValue }: { takesValue?: (flag: string) => boolean } = {},
): { options: GoalOptions; rest: string[] } {
  const options: GoalOptions = {};
  const rest: string[] = [];
  for (let index = 0; index < argv.length; index++) {
    const word = argv[index] ?? "";
    if (word === "--") return { options, rest: [...rest, ...argv.slice(index)] };
    const [name, inline] = splitAtEquals(word);
    const flag = flagNamed(name);
    const next = argv[index + 1];
    const negated = switchNegatedBy(word);
    if (negated !== undefined) {
      applyFlag(options, negated, "off");
    } else if (flag === undefined) {
      rest.push(word);
      if (next !== undefined && word.startsWith("-") && inline === undefined && takesValue?.(word))
        rest.push(argv[++index] ?? "");
    } else if (inline !== undefined || flag.kind === "switch") {
      applyFlag(options, flag, inline ?? "on");
    } else {
      if (next === undefined || /^--[\w-]*(=|$)/.test(next)) throw missingValue(flag);
      applyFlag(options, flag, argv[++index] ?? "");
    }
  }
  return { options, rest };
}

/** Parses `set NAME VALUE`. The name is a flag or a config key, and `none` clears a list or an optional setting. */
export function parseSetting(name: string, value: string): GoalOptions {
  const flag = settingNamed(name);
  return { [flag.key]: parseOptionValue(flag, value, flag.flag.slice(2)) };
}

/** Formats a setting's value as a person would write it, such as `1h30m`, `on` or `none`. */
export function formatSetting(name: string, value: OptionValue | undefined): string {
  return formatOptionValue(settingNamed(name), value);
}

function settingNamed(name: string): GoalFlag {
  const bare = bareName(name).replace(/^maxaicredits$/, "maxcredits");
  const found = GOAL_FLAGS.find(({ key }) => bareName(key) === bare);
  if (found) return found;
  const names = GOAL_FLAGS.map(({ flag }) => flag.slice(2));
  throw new UsageError(
    `There is no setting "${oneLine(name, 60)}".${didYouMean(name, names) || ` The settings are ${names.join(", ")}.`}`,
  );
}

function splitAtEquals(word: string): [name: string, value: string | undefined] {
  const at = word.indexOf("=");
  return at === -1 ? [word, undefined] : [word.slice(0, at), word.slice(at + 1)];
}

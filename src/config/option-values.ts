import { formatDuration, parseDuration } from "../goal/duration";
import { UsageError } from "../goal/errors";
import type { GoalOptions } from "../goal/settings";
import { normaliseTarget, TARGET_FORMS } from "../goal/target";
import { oneLine } from "../goal/text";
import { GOAL_FLAGS, type GoalFlag, type OptionKey } from "./goal-flags";

export type OptionValue = Exclude<GoalOptions[OptionKey], undefined>;

/** Only these options may be `none`. Every other limit always has a value, so that every loop has a bound. */
export const CLEARABLE: readonly OptionKey[] = [
  "measure",
  "target",
  "serve",
  "serveUrl",
  "confineChecks",
  "maxCredits",
  "passTimeout",
  "interval",
  "builderModel",
  "inspectorModel",
  "fallbackModel",
  "notifyUrl",
];
export const MAX_COUNTS: Readonly<Partial<Record<OptionKey, number>>> = { workers: 32, repeat: 1000, mutants: 1000 };

export function leastCount(key: OptionKey): number {
  return key === "mutants" ? 0 : 1;
}
// A longer delay overflows Node's timers, which then fire at once.
const MAX_DURATION_MS = 24 * 86_400_000;

/** Reads a duration that is no goal flag, by the rules for `--max-time`. */
export function parseDurationValue(value: unknown, label: string): number {
  return parseOptionValue(GOAL_FLAGS.find(({ key }) => key === "maxTime") as GoalFlag, value, label) as number;
}

/** Reads a flag's text or a config file's value. `label` names it in the error. */
export function parseOptionValue(flag: GoalFlag, value: unknown, label: string): OptionValue {
  const parsed = convert(flag, value);
  if (flag.valueName === "CMD") for (const command of [parsed ?? []].flat()) refuseNoBreakSpace(String(command), label);
  if (parsed !== undefined) return parsed;
  const badEntry = flag.kind === "list" && Array.isArray(value) ? value.findIndex((item) => !isListItem(item)) : -1;
  const fault =
    Array.isArray(value) && badEntry >= 0
      ? `entry ${badEntry + 1} of ${label} is ${describeValue(value[badEntry])}`
      : `${label} is ${describeValue(value)}`;
  throw new UsageError(`${fault}; expected ${expectation(flag)}.`);
}

/** A command copied from a web page often has a no-break space. One inside quotes may be intended, so it is allowed. */
export function refuseNoBreakSpace(command: string, label: string): void {
  if (!/^[^"'\u00a0]*\u00a0/.test(command)) return;
  throw new UsageError(`${label} has a no-break space, which no shell takes for a space. Retype it.`);
}

/** Formats a value as a person would write it, or as `none` when there is no value. */
export function formatOptionValue({ kind }: GoalFlag, value: OptionValue | undefined): string {
  if (value === null || value === undefined) return "none";
  if (Array.isArray(value)) return value.join(", ") || "none";
  if (typeof value === "boolean") return value ? "on" : "off";
  if (kind !== "duration" || typeof value !== "number") return String(value);
  return parseDuration(formatDuration(value)) === value ? formatDuration(value) : `${value / 1000}s`;
}

/** Lists the options as flags with their values. A list gives one flag for each entry, or `none` when it is empty. */
export function flagValues(options: GoalOptions): [flag: GoalFlag, text: string][] {
  return GOAL_FLAGS.flatMap((flag) => {
    const value = options[flag.key];
    if (value === undefined) return [];
    const texts = Array.isArray(value) && value.length > 0 ? value : [formatOptionValue(flag, value)];
    return texts.map((text): [GoalFlag, string] => [flag, text]);
  });
}

export function describeValue(value: unknown): string {
  if (value === null || value === undefined || value === "") return "empty";
  if (typeof value === "object") return Array.isArray(value) ? "a list" : "an object";
  if (typeof value !== "string") return String(value);
  // A hidden character is named, since the bad value would otherwise look just like a good one.
  const hidden = /(?![\t\r\n])[\p{Cc}\p{Cf}]/u.exec(value)?.[0].codePointAt(0)?.toString(16).toUpperCase();
  return `"${oneLine(value, 60)}"${hidden ? `, with the hidden character U+${hidden.padStart(4, "0")}` : ""}`;
}

function convert({ key, kind, valueName }: GoalFlag, value: unknown): OptionValue | undefined {
  const text = value === null ? "none" : typeof value === "object" ? "" : String(value).trim();
  const word = text.toLowerCase();
  if (word === "none" && CLEARABLE.includes(key)) return null;
  const number = /^(\d+\.?\d*|\.\d+)(e-?\d+)?$/.test(word) ? Number(word) : Number.NaN;
  switch (kind) {
    case "list":
      return word === "none" ? [] : toList(value);
    case "count":
      return Number.isSafeInteger(number) && number >= leastCount(key) && number <= (MAX_COUNTS[key] ?? number)
        ? number
        : undefined;
    case "amount":
      return number > 0 && Number.isFinite(number) ? number : undefined;
    case "duration": {
      const ms = text.length > 100 ? undefined : parseDuration(text);
      return ms !== undefined && ms <= MAX_DURATION_MS && (ms > 0 || key === "interval") ? ms : undefined;
    }
    case "choice":
      return valueName?.split("|").find((choice) => choice === word);
    case "switch":
      if (["true", "on", "yes"].includes(word)) return true;
      return ["false", "off", "no", "none"].includes(word) ? false : undefined;
    case "url":
      return /^https?:\/\/\S+$/i.test(text) && URL.canParse(text) ? text : undefined;
    case "command":
      return isListItem(value) ? text : undefined;
    case "target":
      return normaliseTarget(text);
    case "name":
      return typeof value === "string" && /^[^\s\p{C}-][^\p{C}]*$/u.test(text) ? text : undefined;
  }
}

function toList(value: unknown): string[] | undefined {
  const items: unknown[] = Array.isArray(value) ? value : [value];
  return items.every(isListItem) ? [...new Set(items.map((item) => item.trim()))] : undefined;
}

function isListItem(item: unknown): item is string {
  return typeof item === "string" && item.trim() !== "" && !item.includes("\0");
}

function expectation({ key, kind, valueName }: GoalFlag): string {
  const orNone = CLEARABLE.includes(key) ? ", or none" : "";
  switch (kind) {
    case "list":
      return `${{ CMD: "a command", GLOB: "a glob", TOOL: "a tool's name" }[valueName ?? ""] ?? "text"} (in config, a string or a list of strings)`;
    case "count":
      return MAX_COUNTS[key]
        ? `a whole number from ${leastCount(key)} to ${MAX_COUNTS[key]}`
        : "a whole number of 1 or more";
    case "amount":
      return `a number above 0${orNone}`;
    case "duration":
      return `a duration such as 90s, 15m or 2h, up to 24d${orNone}`;
    case "choice":
      return (valueName ?? "").replace(/\|(?=\w+$)/, " or ").replaceAll("|", ", ");
    case "switch":
      return "true or false";
    case "url":
      return `an address that starts with https:// or http://${orNone}`;
    case "command":
      return `one command${orNone}`;
    case "target":
      return TARGET_FORMS;
    case "name":
      return `a model's name${orNone}`;
  }
}

/** Sets a flag's value in `options`. A repeatable flag adds to its list, and `none` empties it. */
export function applyFlag(options: GoalOptions, flag: GoalFlag, text: string): void {
  const value = parseOptionValue(flag, text, flag.flag);
  const before = options[flag.key];
  const adds = Array.isArray(value) && value.length > 0 && Array.isArray(before);
  Object.assign(options, { [flag.key]: adds ? [...new Set([...before, ...value])] : value });
}

export function missingValue({ flag, valueName }: GoalFlag): UsageError {
  return new UsageError(`${flag} needs a value: ${flag} ${valueName}.`);
}

import { distance } from "fastest-levenshtein";
import { needsArguments } from "../ecosystems/commands";
import { UsageError } from "../goal/errors";
import type { GoalDraft, GoalOptions } from "../goal/settings";
import { oneLine } from "../goal/text";
import { flagNamed, GOAL_FLAGS, type GoalFlag, switchNegatedBy } from "./goal-flags";
import { didYouMean } from "./nearest";
import { applyFlag, flagValues, missingValue } from "./option-values";

/** `start` and `end` are the offsets of the flag's name in the line. */
interface Mention {
  flag: GoalFlag;
  negated: boolean;
  start: number;
  end: number;
}

const FLAG_NAMES = GOAL_FLAGS.map(({ flag }) => flag);
// A flag inside backticks or quotes is prose. An apostrophe opens a quote only at the start of a word.
const QUOTE_OR_FLAG = /```[\s\S]*?```|`[^`\n]*`|"[^"\n]*"|(?<!\S)'[^'\n]*'(?!\w)|(?<!\S)(--[a-z][a-z-]*)(?=[\s=]|$)/g;
const QUOTED_VALUE = /^(?:"((?:[^"\\]|\\[\s\S])*)"|'([^']*)'|“([^”]*)”|`([^`]*)`)(?=\s|$)/;

/** Parses what follows `/goal`, which is free text with goal flags before, after or inside it. */
export function parseGoalLine(line: string): GoalDraft {
  const { text, options } = scan(line, false);
  const unquoted = /^"([^"]*)"$|^'([^']*)'$/.exec(text);
  return { objective: unquoted?.[1] ?? unquoted?.[2] ?? text, options };
}

export function parseGoalFlags(line: string): GoalOptions {
  const { text, options } = scan(line, true);
  const [stray = ""] = text.split(/[\s=]/);
  if (text === "") return options;
  throw new UsageError(
    `"${oneLine(stray, 60)}" is not a goal flag.${didYouMean(stray, FLAG_NAMES) || " Put quotes round a value with spaces."}`,
  );
}

/** Writes a line that `parseGoalFlags` reads back as `options`. */
export function formatGoalFlags(options: GoalOptions): string {
  const quoted = (text: string): string => (/^\w[\w./*:-]*$/.test(text) ? text : `"${text.replace(/["\\]/g, "\\$&")}"`);
  const words = flagValues(options).map(([{ flag, kind }, text]) =>
    kind === "switch"
      ? ({ on: flag, off: `--no-${flag.slice(2)}` }[text] ?? `${flag}=${text}`)
      : `${flag} ${quoted(text)}`,
  );
  return words.join(" ");
}

function scan(line: string, flagsOnly: boolean): { text: string; options: GoalOptions } {
  const options: GoalOptions = {};
  const pieces: string[] = [];
  let at = 0;
  for (let mention = nextMention(line, 0); mention; mention = nextMention(line, at)) {
    const before = line.slice(at, mention.start).trim();
    if (before !== "") pieces.push(before);
    const { value, end } = readValue(line, mention, flagsOnly ? "flags" : pieces.length > 0 ? "after" : "before");
    applyFlag(options, mention.flag, value);
    at = end;
  }
  return { text: [...pieces, line.slice(at).trim()].join(" ").trim(), options };
}

function nextMention(line: string, from: number): Mention | undefined {
  const pattern = new RegExp(QUOTE_OR_FLAG);
  pattern.lastIndex = from;
  for (let match = pattern.exec(line); match; match = pattern.exec(line)) {
    const [, name] = match;
    if (name === undefined) continue;
    const negated = switchNegatedBy(name);
    const flag = negated ?? flagNamed(name.replace(/^--max-ai-credits$/, "--max-credits"));
    if (flag) return { flag, negated: negated !== undefined, start: match.index, end: pattern.lastIndex };
    refuseMisspelling(name);
  }
  return undefined;
}

/** A misspelt limit that became part of the objective would leave the goal without that limit. */
function refuseMisspelling(name: string): void {
  const meant = FLAG_NAMES.find((flag) => flag.length > 9 && distance(name.slice(0, 40), flag) <= 2);
  if (meant)
    throw new UsageError(`${name} is not a goal flag. Did you mean ${meant}? To keep it as text, put it in backticks.`);
}

/** `place` is where the flag stands: before the objective, after its start, or in a line that has none. */
function readValue(
  line: string,
  { flag, negated, end }: Mention,
  place: "before" | "after" | "flags",
): { value: string; end: number } {
  if (flag.kind === "switch" && (negated || line[end] !== "=")) return { value: negated ? "off" : "on", end };
  const rest = line[end] === "=" ? line.slice(end + 1) : line.slice(end).trimStart();
  const start = line.length - rest.length;
  const quoted = QUOTED_VALUE.exec(rest);
  if (quoted) {
    const value = quoted[1]?.replace(/\\(["\\])/g, "$1") ?? quoted[2] ?? quoted[3] ?? quoted[4] ?? "";
    return { value, end: start + quoted[0].length };
  }
  if (/^["'“`]/.test(rest))
    throw new UsageError(`The value of ${flag.flag} has no closing quote, or no space after it.`);
  const word = /^\S*/.exec(rest)?.[0] ?? "";
  if (word === "" || word.startsWith("--")) throw missingValue(flag);
  if (flag.valueName !== "CMD" && flag.valueName !== "TEXT") return { value: word, end: start + word.length };

  const phrase =
    line
      .slice(start, nextMention(line, start + word.length)?.start)
      .split("\n", 1)[0]
      ?.trimEnd() ?? word;
  if (phrase === word || place === "flags" || (place === "after" && isCommandLine(phrase))) {
    return { value: phrase, end: start + phrase.length };
  }
  if (place === "before" && flag.valueName === "CMD" && !isCommandLine(phrase))
    return { value: word, end: start + word.length };
  throw new UsageError(
    `It is unclear where the value of ${flag.flag} ends in "${oneLine(phrase, 60)}". Put the value in quotes, or \`${flag.flag}\` in backticks to keep it as text.`,
  );
}

/** The words after a program that always takes arguments belong to the command, and not to the objective. */
function isCommandLine(phrase: string): boolean {
  return needsArguments(/^(\S+)\s+\S/.exec(phrase)?.[1] ?? "");
}

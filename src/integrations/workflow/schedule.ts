import { UsageError } from "../../goal/errors";
import { oneLine } from "../../goal/text";

// These avoid the full hour, when GitHub is busiest and may drop a scheduled run.
const NAMED: Readonly<Record<string, string>> = {
  hourly: "17 * * * *",
  nightly: "17 2 * * *",
  daily: "17 2 * * *",
  weekly: "17 2 * * 1",
};
const FIELDS = [
  { name: "minute", first: 0, last: 59, words: "" },
  { name: "hour", first: 0, last: 23, words: "" },
  { name: "day of the month", first: 1, last: 31, words: "" },
  { name: "month", first: 1, last: 12, words: "jan feb mar apr may jun jul aug sep oct nov dec" },
  { name: "day of the week", first: 0, last: 6, words: "sun mon tue wed thu fri sat" },
] as const;
const SHORTEST_MINUTES = 5;

/** Returns the cron line for a schedule. Throws a `UsageError` for one that GitHub would not run. */
export function parseSchedule(text: string): string {
  const name = text.trim().toLowerCase().replace(/^@/, "");
  const fields = (Object.hasOwn(NAMED, name) ? (NAMED[name] ?? "") : text).trim().split(/\s+/);
  const refuse = (why: string): never => {
    throw new UsageError(`--schedule is "${oneLine(text, 60)}"; ${why}.`);
  };
  if (fields.length !== FIELDS.length) refuse('expected hourly, nightly, weekly or a cron line such as "17 2 * * *"');
  const [minutes = []] = FIELDS.map(
    (field, at) =>
      valuesOf(fields[at] ?? "", field) ?? refuse(`expected a ${field.name} from ${field.first} to ${field.last}`),
  );
  const sorted = [...new Set(minutes)].sort((a, b) => a - b);
  if (sorted.some((minute, at) => at > 0 && minute - (sorted[at - 1] ?? 0) < SHORTEST_MINUTES)) {
    refuse(`GitHub runs a workflow at most every ${SHORTEST_MINUTES} minutes`);
  }
  return fields.join(" ");
}

function valuesOf(text: string, { first, last, words }: (typeof FIELDS)[number]): number[] | undefined {
  const numberOf = (word: string): number =>
    /^\d+$/.test(word) ? Number(word) : words.split(" ").indexOf(word.toLowerCase()) + first;
  const values: number[] = [];
  for (const part of text.split(",")) {
    const match = /^(?:\*|(\w+)(?:-(\w+))?)(?:\/([1-9]\d?))?$/.exec(part);
    if (match === null) return undefined;
    const [, start, end, step] = match;
    const from = start === undefined ? first : numberOf(start);
    const to = end !== undefined ? numberOf(end) : start === undefined || step !== undefined ? last : from;
    if (from < first || to > last || from > to) return undefined;
    for (let value = from; value <= to; value += Number(step ?? 1)) values.push(value);
  }
  return values;
}

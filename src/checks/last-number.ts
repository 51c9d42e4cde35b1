import { plainText } from "../goal/text";

/** A colon between digits is part of a time of day, and a comma between them is part of a number. */
const SEPARATOR = /[\s=|()[\]{}"';<>]+|(?<!\d)[:,]|[:,](?!\d)|(?<=\d)\/(?=\d)/;
/** A unit may follow. Digits inside a name, a version or a date are no number. */
const NUMBER = /^[~≈$€£]?([-+−]?(?:\d{1,3}(?:,\d{3})+|\d*)(?:[.,]\d+)?(?:e[-+]?\d+)?)(?<=\d)[\p{L}%/]*[.!]?$/iu;
/** The number is near the end, and a long output must not make this slow. */
const TAIL_CHARACTERS = 20_000;

/** The last number in a command's output, or null if it has none. */
export function lastNumber(output: string): number | null {
  for (const word of plainText(output.slice(-TAIL_CHARACTERS)).split(SEPARATOR).toReversed()) {
    const digits = NUMBER.exec(word)?.[1];
    const plain = digits?.replace("−", "-").replace(/(?<!^[-+]?0),(?=\d{3}(?!\d))/g, "");
    const number = Number(plain?.replace(",", "."));
    if (Number.isFinite(number)) return number;
  }
  return null;
}

/** What a run measured. A command that failed measured nothing, since a stack trace has numbers too. */
export function measuredBy(output: string, exitCode: number | null): number | null {
  // `grep -c` exits 1 when it counts nothing.
  if (exitCode === 1 && output.trim() === "0") return 0;
  return exitCode === 0 ? lastNumber(output) : null;
}

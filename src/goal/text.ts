const ESCAPE_SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]P_^X][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~])/g;
// C0 and C1 controls but tab and newline, and the marks that reorder text on screen.
const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Text that a terminal can only display: no escape sequences, no control characters, `\n` line ends. */
export function plainText(text: string): string {
  return text
    .replace(ESCAPE_SEQUENCE, "")
    .replace(/\r\n?|[\u2028\u2029]/g, "\n")
    .replace(CONTROL, "");
}

export function oneLine(text: string, max: number = Number.POSITIVE_INFINITY): string {
  return shorten(plainText(text).replace(/\s+/g, " ").trim(), max);
}

export function shorten(text: string, max: number): string {
  return text.length <= max ? text : `${text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** `a, b and 3 more` */
export function listSome(items: readonly string[], max: number = 5, separator: string = ", "): string {
  const shown = items.slice(0, max).join(separator);
  return items.length > max ? `${shown} and ${items.length - max} more` : shown;
}

export function plural(count: number, noun: string, nouns: string = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`;
}

export function creditsText(credits: number): string {
  return plural(Number(formatCredits(credits)), "credit");
}

export function formatCredits(credits: number): string {
  return String(Number(credits >= 1 ? credits.toFixed(2) : credits.toPrecision(2)));
}

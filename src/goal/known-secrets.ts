// The person's real secrets that this process has come to know. They are kept only here, and never stored.
import { type Secret, spellingsOf } from "./secret-values";

export const MASK = "[REDACTED]";

const known = new Set<string>();
const dismissed = new Set<string>();
let spellings: string[] | undefined;

export function learnSecrets(secrets: readonly Secret[]): void {
  const { size } = known;
  for (const { value } of secrets) if (!dismissed.has(value)) known.add(value);
  if (known.size > size) spellings = undefined;
}

export function knownValues(): string[] {
  return [...known];
}

/** These have turned out to be no secrets. */
export function dismissValues(values: Iterable<string>): void {
  for (const value of values) {
    dismissed.add(value);
    if (known.delete(value)) spellings = undefined;
  }
}

export function forgetSecrets(): void {
  known.clear();
  dismissed.clear();
  spellings = undefined;
}

export function maskKnown(text: string): string {
  spellings ??= [...known].flatMap(spellingsOf);
  return maskAll(text, spellings);
}

/** The longest goes first, so that a value which holds another leaves nothing of itself. */
export function maskAll(text: string, values: readonly string[]): string {
  return values
    .filter((value) => text.includes(value))
    .sort((a, b) => b.length - a.length)
    .reduce((masked, value) => masked.replaceAll(value, MASK), text);
}

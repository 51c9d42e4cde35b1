import { redact } from "./redact";

/** A secret is never stored, so the words that held it are kept only here, under their masked form. */
const typed = new Map<string, string>();

/** Masks the person's words for the journal, and keeps them as they were typed for as long as this process lives. */
export function redactTyped(words: string): string {
  const masked = redact(words).trim();
  if (masked !== words.trim()) typed.set(masked, words.trim());
  return masked;
}

/** The person's words as they typed them, for a prompt. Another process has only the masked form. */
export function asTyped(stored: string): string {
  return typed.get(stored) ?? stored;
}

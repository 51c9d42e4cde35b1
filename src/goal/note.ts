import { GoalError } from "./errors";
import { SIZE_LIMITS } from "./limits";
import { redactTyped } from "./typed-words";

/** A note of the person's, fit to store. */
export function storableNote(note: string): string {
  if (note.length <= SIZE_LIMITS.entry) return redactTyped(note);
  throw new GoalError(
    `The note has ${note.length} characters; the limit is ${SIZE_LIMITS.entry}. Put the detail in a file that it names.`,
  );
}

import type { Reply } from "../engine/requests";
import { GoalError, messageOf, UsageError } from "../goal/errors";
import type { Outcome } from "../goal/records";
import { plainText } from "../goal/text";
import { explainSystemError } from "./system-error";

const USAGE_EXIT = 2;

export const EXIT_CODES: Readonly<Record<Outcome, number>> = {
  achieved: 0,
  error: 1,
  blocked: 3,
  exhausted: 4,
  stalled: 5,
  review: 6,
  cancelled: 7,
  interrupted: 130,
};

export function print(json: boolean | undefined, result: object, text: string): void {
  process.stdout.write(`${json ? JSON.stringify(result, null, 2) : plainText(text)}\n`);
}

export function note(text: string): void {
  process.stderr.write(`${plainText(text)}\n`);
}

export function printFailure(thrown: unknown, json: boolean): number {
  const error = explainSystemError(thrown);
  const message = messageOf(error);
  if (json) print(true, { ok: false, error: message }, message);
  // Any error but a GoalError is a bug in goal-shell, and a bug report needs the stack.
  note(error instanceof Error && !(error instanceof GoalError) ? (error.stack ?? message) : message);
  return error instanceof UsageError ? USAGE_EXIT : EXIT_CODES.error;
}

/** Prints a reply as copilot-goal-system's `goalctl` would, and returns the exit code. */
export function printReply(reply: Reply, json: boolean): number {
  if (!reply.ok) {
    if (json) print(true, reply, reply.error);
    note(reply.error);
    return EXIT_CODES.error;
  }
  const { text, goal, action } = reply;
  print(json, { ok: true, text, goal, ...(action !== "status" && action !== "open" && { action }) }, text);
  return 0;
}

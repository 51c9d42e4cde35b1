import type { AuditLine } from "./records";

/** Why a request was refused, wholly or in part. Code that must tell refusals apart reads these, never the sentence. */
export type Refusal =
  | `gap:${AuditLine["line"]}`
  | "check-setup"
  | "several-goals"
  | "no-list"
  | "goal-closed"
  | "no-blocker"
  | "issue-without-evidence"
  | "persons-terms"
  | "persons-resume"
  | "persons-cancel";

/** A failure that the person or the agent can act on. Its message names the cause and the way out. */
export class GoalError extends Error {
  readonly refusals: Refusal[];

  constructor(message: string, { refusals = [], ...options }: ErrorOptions & { refusals?: Refusal[] } = {}) {
    super(message, options);
    this.refusals = refusals;
  }
}

/** Wrong usage or config: nothing was started. */
export class UsageError extends GoalError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

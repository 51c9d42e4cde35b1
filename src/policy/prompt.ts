import type { Finding } from "../goal/finding";

export type Occasion =
  | { kind: "stopped"; cutShort: string | null }
  | { kind: "steered" }
  | { kind: "refused"; gaps: readonly Finding[] }
  | { kind: "interrupted"; cause: string };

/** A wait before the next prompt, which the person sees counting down. */
export interface Countdown {
  text: string;
  ms: number;
  outage?: true;
}

export interface Prompt {
  type: "prompt";
  occasion: Occasion;
  countdown: Countdown | null;
  /** Why the prompt must go to a new session, if it must. */
  newSession?: string;
  /** The prompt begins a new attempt, from the best files so far. */
  newAttempt?: true;
}

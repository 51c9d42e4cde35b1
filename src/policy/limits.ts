import { formatDuration } from "../goal/duration";
import type { Goal } from "../goal/goal";
import { formatCredits, plural } from "../goal/text";
import type { Halt } from "./next-step";

const FIRST_BACKOFF_MS = 5000;
const LONGEST_BACKOFF_MS = 5 * 60_000;

/** The limits that interrupt a running turn. `unrecordedMs` is active time that the journal does not have yet. */
export function limitReached(goal: Goal, unrecordedMs: number = 0): Halt | undefined {
  const { maxCredits, maxTime } = goal.settings;
  if (maxCredits !== null && goal.spend.credits >= maxCredits) {
    return exhausted(
      `${formatCredits(goal.spend.credits)} credits spent of ${formatCredits(maxCredits)}`,
      "--max-credits",
    );
  }
  if (goal.spend.activeMs + unrecordedMs >= maxTime)
    return exhausted(`${formatDuration(maxTime)} of active time`, "--max-time");
  return undefined;
}

/** The limit that keeps another pass from beginning. */
export function spentLimit(goal: Goal): Halt | undefined {
  return limitReached(goal) ?? passLimitReached(goal);
}

function passLimitReached(goal: Goal): Halt | undefined {
  return goal.progress.passes >= goal.settings.maxPasses
    ? exhausted(plural(goal.progress.passes, "pass", "passes"), "--max-passes")
    : undefined;
}

/** Why the pass that began at `startedAt` must be ended, if it has run too long. */
export function passOverdue(
  { settings: { passTimeout }, progress: { passState } }: Goal,
  startedAt: number,
  now: number,
): string | null {
  const overdue = passTimeout !== null && passState === "open" && now - startedAt >= passTimeout;
  return overdue ? `it ran over the pass timeout of ${formatDuration(passTimeout)}` : null;
}

/** How long to wait after this many outages in a row. */
export function backoff(outages: number): number {
  return Math.min(FIRST_BACKOFF_MS * 2 ** (outages - 1), LONGEST_BACKOFF_MS);
}

function exhausted(used: string, flag: string): Halt {
  return { type: "stopped", outcome: "exhausted", reason: `Limit reached: ${used}; raise ${flag} to go on.` };
}

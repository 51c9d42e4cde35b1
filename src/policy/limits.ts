import { type Stop, stopFor } from "../goal/causes";
import { formatDuration } from "../goal/duration";
import type { Goal } from "../goal/goal";
import { creditsText, formatCredits, plural } from "../goal/text";

const FIRST_BACKOFF_MS = 5000;
const LONGEST_BACKOFF_MS = 5 * 60_000;

/** The limit that interrupts a running turn, if any. `unrecordedMs` is active time that the journal does not have yet. */
export function limitReached({ settings, spend }: Goal, unrecordedMs: number = 0): Stop | undefined {
  const { maxCredits, maxTime } = settings;
  if (maxCredits !== null && spend.credits >= maxCredits) {
    return stopFor("credit-limit", `${creditsText(spend.credits)} spent of ${formatCredits(maxCredits)}`);
  }
  return spend.activeMs + unrecordedMs >= maxTime ? stopFor("time-limit", formatDuration(maxTime)) : undefined;
}

export function spentLimit(goal: Goal): Stop | undefined {
  const { passes } = goal.progress;
  const lastPass = passes >= goal.settings.maxPasses;
  return limitReached(goal) ?? (lastPass ? stopFor("pass-limit", plural(passes, "pass", "passes")) : undefined);
}

export function reportsNoCredits({ spend }: Goal): boolean {
  return spend.spentKeys.size > 0 && !spend.creditsSeen;
}

export function noCreditsWarning(cap: string, instead: string): string {
  return `Copilot reports no credits, as with your own provider or an account billed in premium requests, so ${cap} cannot work. Use ${instead}.`;
}

/** Why the open pass must be ended, if it has run too long. Time before `turnStartedAt` does not count. */
export function passOverdue({ settings, progress }: Goal, turnStartedAt: number, now: number): string | null {
  const { passTimeout } = settings;
  const startedAt = Math.max(turnStartedAt, Date.parse(progress.pass?.at ?? "") || 0);
  const ranMs = now - startedAt - progress.sleptThisPassMs;
  const overdue = passTimeout !== null && progress.passState === "open" && ranMs >= passTimeout;
  return overdue ? `it ran over the pass timeout of ${formatDuration(passTimeout)}` : null;
}

export function backoff(outages: number): number {
  return Math.min(FIRST_BACKOFF_MS * 2 ** (outages - 1), LONGEST_BACKOFF_MS);
}

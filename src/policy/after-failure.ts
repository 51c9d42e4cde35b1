import type { Failure } from "../goal/activity";
import { type Stop, stopFor } from "../goal/causes";
import { formatDuration } from "../goal/duration";
import type { Goal } from "../goal/goal";
import { oneLine } from "../goal/text";
import { backoff, spentLimit } from "./limits";
import { STALL_PASSES } from "./progress";
import type { Prompt } from "./prompt";

export const CONTEXT_FULL = "the conversation grew too long for the model";

/** A crash is retried, an outage or a limit that names its end is waited out, and a full context is left behind. */
export function afterFailure(goal: Goal, failure: Failure, outages: number): Prompt | Stop {
  const { cause, message, resetsInMs } = failure;
  const said = oneLine(message, 400);
  if (resetsInMs !== undefined) return untilReset(goal, said, Math.max(resetsInMs, backoff(outages + 1)));
  switch (cause) {
    case "crash":
      return { type: "prompt", occasion: { kind: "interrupted", cause: "a crash" }, countdown: null };
    case "outage":
      return tryAgain("The model is unavailable; trying again", backoff(outages + 1));
    case "context": {
      // Even a goal that was about to stall gets one try with an empty context.
      if (goal.progress.idlePasses > STALL_PASSES) return stopFor("context-full", said);
      const occasion = { kind: "stopped", cutShort: null } as const;
      return spentLimit(goal) ?? { type: "prompt", occasion, countdown: null, newSession: `${CONTEXT_FULL}.` };
    }
    case "quota":
      return stopFor("quota", said);
    case "policy":
      return stopFor("copilot-policy", said);
    case "sign-in":
      return stopFor(
        "signed-out",
        said.includes("copilot login") ? said : `Copilot is signed out (${said}) Run \`copilot login\`, then resume.`,
      );
    case "usage":
      return stopFor("copilot-usage", said);
    case "other":
      return stopFor("copilot-failed", said);
  }
}

/** A wait that would outlast `--max-time` is not begun, so that the person hears of it now. */
function untilReset({ settings, spend }: Goal, said: string, ms: number): Prompt | Stop {
  const isShort = ms <= backoff(Infinity);
  if (isShort || ms < settings.maxTime - spend.activeMs)
    return tryAgain("Waiting for Copilot's usage limit to reset", ms);
  return stopFor("usage-limit", `${formatDuration(ms)} (${said})`);
}

function tryAgain(text: string, ms: number): Prompt {
  return {
    type: "prompt",
    occasion: { kind: "interrupted", cause: "an outage" },
    countdown: { text, ms, outage: true },
  };
}

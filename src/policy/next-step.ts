import type { Failure } from "../goal/activity";
import { type Stop, stopFor } from "../goal/causes";
import type { Finding } from "../goal/finding";
import type { Goal } from "../goal/goal";
import { oneLine } from "../goal/text";
import { backoff, spentLimit } from "./limits";
import { STALL_PASSES } from "./progress";

/** How the agent's turn ended. */
export interface TurnEnd {
  lastMessage: string;
  /** Why goal-shell ended the turn, if it did. */
  cutShort?: string | null;
  failure?: Failure | null;
  /** The outages in a row before this turn. */
  outages?: number;
  /** Whether the person sent a prompt of their own during the turn. */
  personSpoke?: boolean;
  /** The gaps for which the turn's closing claim was refused. */
  refusedFor?: readonly Finding[];
}

/** Why the agent is being prompted. */
export type Occasion =
  | { kind: "stopped"; cutShort: string | null }
  | { kind: "refused"; gaps: readonly Finding[] }
  | { kind: "interrupted"; cause: string };

/** A wait before the next prompt, which the person sees counting down. */
export interface Countdown {
  text: string;
  ms: number;
}

export interface Prompt {
  type: "prompt";
  occasion: Occasion;
  countdown: Countdown | null;
  /** Why the prompt must go to a new session, if it must. */
  newSession?: string;
}

export const FIRST_PROMPT: Prompt = { type: "prompt", occasion: { kind: "stopped", cutShort: null }, countdown: null };
export const BACK_TO_THE_GOAL: Countdown = { text: "Back to the goal", ms: 10_000 };
export const CONTEXT_FULL = "the conversation grew too long for the model";
const WAIT_AFTER_WALL_MS = 10_000;

/** What follows a turn that did not complete the goal: another prompt, or a stop. Every mode asks this function. */
export function nextStep(goal: Goal, turn: TurnEnd): Prompt | Stop {
  const { lastMessage, cutShort = null, failure, outages = 0, personSpoke, refusedFor = [] } = turn;
  if (failure) return afterFailure(goal, failure, outages);
  const stop = stuckOrSpent(goal, lastMessage);
  if (stop !== undefined) return stop;

  const ms = waitBeforePass(goal);
  const wait = { text: goal.progress.lastWall === null ? "Next pass" : "Met a wall; trying again", ms };
  return {
    type: "prompt",
    occasion: refusedFor.length > 0 ? { kind: "refused", gaps: refusedFor } : { kind: "stopped", cutShort },
    countdown: personSpoke && ms < BACK_TO_THE_GOAL.ms ? BACK_TO_THE_GOAL : wait,
  };
}

export function waitBeforePass({ settings, progress }: Goal): number {
  return settings.interval ?? (progress.lastWall === null ? 0 : WAIT_AFTER_WALL_MS);
}

/** A crash is retried, an outage is waited out, and a full context is left behind. Nothing mends any other failure. */
function afterFailure(goal: Goal, { cause, message }: Failure, outages: number): Prompt | Stop {
  const said = oneLine(message, 400);
  switch (cause) {
    case "crash":
      return { type: "prompt", occasion: { kind: "interrupted", cause: "a crash" }, countdown: null };
    case "outage": {
      const countdown = { text: "The model is unavailable; trying again", ms: backoff(outages + 1) };
      return { type: "prompt", occasion: { kind: "interrupted", cause: "an outage" }, countdown };
    }
    case "context":
      // Even a goal that was about to stall gets one try with an empty context.
      if (goal.progress.idlePasses > STALL_PASSES) return stopFor("context-full", said);
      return spentLimit(goal) ?? { ...FIRST_PROMPT, newSession: `${CONTEXT_FULL}.` };
    case "quota":
      return stopFor("quota", said);
    case "sign-in": {
      const advised = said.includes("copilot login");
      return stopFor(
        "signed-out",
        advised ? said : `Copilot is signed out (${said}) Run \`copilot login\`, then resume.`,
      );
    }
    case "usage":
      return stopFor("copilot-usage", said);
    case "other":
      return stopFor("copilot-failed", said);
  }
}

function stuckOrSpent(goal: Goal, lastMessage: string): Stop | undefined {
  const { walls, lastWall, idlePasses } = goal.progress;
  if (lastWall !== null && walls >= goal.settings.maxWalls) return stopFor("wall", lastWall);
  // A wall gets all of its tries before the goal stalls, because it tells the person the cause.
  if (lastWall === null && idlePasses >= STALL_PASSES) {
    const said = lastMessage.trim() === "" ? "." : `; the agent last said "${oneLine(lastMessage, 200)}"`;
    return stopFor("no-progress", `${idlePasses} passes made no progress${said}`);
  }
  return spentLimit(goal);
}

import type { Failure } from "../goal/activity";
import { hasAttemptLeft } from "../goal/attempts";
import { type Stop, stopFor } from "../goal/causes";
import { checkViews } from "../goal/check-state";
import type { Finding } from "../goal/finding";
import type { Goal } from "../goal/goal";
import { stillFailingWords } from "../goal/old-failures";
import { oneLine } from "../goal/text";
import { afterFailure } from "./after-failure";
import { limitReached, spentLimit } from "./limits";
import { STALL_PASSES } from "./progress";
import type { Countdown, Occasion, Prompt } from "./prompt";

export type { Countdown, Occasion, Prompt } from "./prompt";

export interface TurnEnd {
  lastMessage: string;
  cutShort?: string | null;
  failure?: Failure | null;
  outages?: number;
  personSpoke?: boolean;
  /** The person spoke or changed the goal, so the turn's end is no early stop, and its pass goes on. */
  steered?: boolean;
  refusedFor?: readonly Finding[];
  /** Whoever runs the goal can start a new session, which plain Copilot's hooks cannot. */
  canStartSession?: boolean;
}

export const FIRST_PROMPT: Prompt = { type: "prompt", occasion: { kind: "stopped", cutShort: null }, countdown: null };
export const BACK_TO_THE_GOAL: Countdown = { text: "Back to the goal", ms: 10_000 };
const WAIT_AFTER_WALL_MS = 10_000;

/** What follows a turn that did not complete the goal: another prompt, or a stop. Every mode asks this function. */
export function nextStep(goal: Goal, turn: TurnEnd): Prompt | Stop {
  const { lastMessage, cutShort = null, failure, outages = 0, personSpoke, steered, refusedFor = [] } = turn;
  if (failure) return afterFailure(goal, failure, outages);
  const stop = steered && goal.progress.passState === "open" ? limitReached(goal) : stuckOrSpent(goal, lastMessage);
  if (stop?.cause === "no-progress" && turn.canStartSession && hasAttemptLeft(goal)) {
    return spentLimit(goal) ?? { ...FIRST_PROMPT, newSession: "the last attempt stalled.", newAttempt: true };
  }
  if (stop !== undefined) return stop;

  const ms = waitBeforePass(goal);
  const wait = { text: goal.progress.lastWall === null ? "Next pass" : "The agent met an obstacle; trying again", ms };
  const unclaimed: Occasion = steered ? { kind: "steered" } : { kind: "stopped", cutShort };
  return {
    type: "prompt",
    occasion: refusedFor.length > 0 ? { kind: "refused", gaps: refusedFor } : unclaimed,
    countdown: personSpoke && ms < BACK_TO_THE_GOAL.ms ? BACK_TO_THE_GOAL : wait,
  };
}

export function waitBeforePass({ settings, progress }: Goal): number {
  return settings.interval ?? (progress.lastWall === null ? 0 : WAIT_AFTER_WALL_MS);
}

function stuckOrSpent(goal: Goal, lastMessage: string): Stop | undefined {
  const { walls, lastWall, idlePasses } = goal.progress;
  if (lastWall !== null && walls >= goal.settings.maxWalls) return stopFor("wall", lastWall);
  // A wall gets all of its tries before the goal stalls, because it tells the person the cause.
  if (lastWall === null && idlePasses >= STALL_PASSES) {
    const said = lastMessage.trim() === "" ? "" : `; the agent last said "${oneLine(lastMessage, 200)}"`;
    const old = stillFailingWords({ checks: checkViews(goal), settings: goal.settings });
    return stopFor("no-progress", `${idlePasses} passes made no progress${said}.${old === null ? "" : ` ${old}`}`);
  }
  return spentLimit(goal);
}

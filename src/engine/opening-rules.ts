// How `goalctl open`, `goalctl run` and the shell each come to a goal. Where they differ, this file says so.
import { join } from "node:path";
import type { Goal } from "../goal/goal";
import { isFinal } from "../goal/records";
import { DEFAULT_SETTINGS, type GoalDraft, type GoalOptions } from "../goal/settings";
import { withLock } from "../store/lock";
import { termsOf } from "./open-goal";

const LOCK_WAIT_MS = 30_000;

/** Lays flags over a goal file. The requirements of both count. */
export function withFlags(draft: GoalDraft, flags: GoalOptions): GoalDraft {
  const require = [...(draft.options.require ?? []), ...(flags.require ?? [])];
  return { ...draft, options: { ...draft.options, ...flags, ...(require.length > 0 && { require }) } };
}

/** Lays a draft over the config. `open` adds its requirements to the config's; `run` and the shell replace them. */
export function withConfig(draft: GoalDraft, config: GoalOptions, verb: "open" | "run" | "shell"): GoalDraft {
  if (verb === "open") return withFlags({ ...draft, options: config }, draft.options);
  return { ...draft, options: { ...config, ...draft.options } };
}

/**
 * The open goal with the draft's objective in this folder. `run` and the shell go on with it, so that a repeated
 * command never doubles a goal. `open` instead refuses while any goal is open there, unless told to replace it.
 */
export function sameOpenGoal(goals: readonly Goal[], draft: GoalDraft, cwd: string): Goal | undefined {
  const { objective } = termsOf(draft, DEFAULT_SETTINGS);
  return goals.find(
    (goal) => goal.cwd === cwd && goal.objective === objective && goal.parent === null && !isFinal(goal.status),
  );
}

/** Looks for a goal and opens it as one step, so that commands which start at the same instant find the same goal. */
export function oneOpeningAtATime<Result>(home: string, open: () => Result | Promise<Result>): Promise<Result> {
  const busy = (pid: number): string => `Process ${pid} is still opening a goal. Wait for it, or end it.`;
  return withLock(join(home, "opening", "lock"), { waitMs: LOCK_WAIT_MS, busy }, async () => open());
}

import { defaultMaxListeners } from "node:events";
import { personRequirements } from "../goal/carry-over";
import type { Goal } from "../goal/goal";
import { measureView } from "../goal/measure";
import type { GoalDraft, Settings } from "../goal/settings";
import type { Copy } from "../workspace/copies/copy";

/** Each worker or item adds exit listeners for its Copilot, its Inspector and its check. */
const EXIT_LISTENERS = 3;

type Commands = Pick<Settings, "check" | "guard" | "hiddenCheck" | "measure" | "serve">;

/** A goal's commands, each rewritten to lead into a copy, or out of it. */
export function movedCommands(commands: Partial<Commands>, move: (command: string) => string): Commands {
  const { check = [], guard = [], hiddenCheck = [], measure, serve } = commands;
  return {
    ...{ check: check.map(move), guard: guard.map(move), hiddenCheck: hiddenCheck.map(move) },
    measure: measure ? move(measure) : null,
    ...(serve && { serve: move(serve) }),
  };
}

export function workerDraft(parent: Goal, copy: Copy): GoalDraft {
  const { settings } = parent;
  const measure = measureView(parent);
  // A worker takes a baseline of its own, but a target in percent starts from the parent's.
  const target = typeof measure?.target === "number" ? `${measure.comparison}${measure.target}` : settings.target;
  const own = { ...movedCommands(settings, copy.command), target, detectChecks: false, workers: 1, commit: false };
  return { objective: parent.objective, options: { ...settings, ...own, require: personRequirements(parent) } };
}

/** Keeps Node from reporting a leak when this many goals run side by side. */
export function allowSideBySide(goals: number): void {
  process.setMaxListeners(Math.max(process.getMaxListeners(), defaultMaxListeners + goals * EXIT_LISTENERS));
}

import { defaultMaxListeners } from "node:events";
import { personRequirements } from "../goal/carry-over";
import type { Goal } from "../goal/goal";
import { measureView } from "../goal/measure";
import type { GoalDraft, Settings } from "../goal/settings";

/** Each worker or item adds exit listeners for its Copilot, its Inspector and its check. */
const EXIT_LISTENERS = 3;

type Commands = Pick<Settings, "check" | "guard" | "hiddenCheck" | "measure" | "serve">;

/** A goal's commands, each rewritten to lead into a copy, or out of it. */
export function movedCommands(commands: Partial<Commands>, move: (command: string) => string): Commands {
  const { check = [], guard = [], hiddenCheck = [], measure, serve } = commands;
  return {
    ...{ check: check.map(move), guard: guard.map(move), hiddenCheck: hiddenCheck.map(move) },
    measure: measure ? move(measure) : null,
    serve: serve ? move(serve) : null,
  };
}

/** A goal's settings, for work that takes a baseline of its own. A target in percent still starts from this goal's. */
export function settingsToPassOn(goal: Goal): Settings {
  const measure = measureView(goal);
  const target = typeof measure?.target === "number" ? `${measure.comparison}${measure.target}` : goal.settings.target;
  return { ...goal.settings, target, detectChecks: false };
}

export function workerDraft(parent: Goal): GoalDraft {
  const options = { ...settingsToPassOn(parent), workers: 1, require: personRequirements(parent) };
  return { objective: parent.objective, options };
}

/** Keeps Node from reporting a leak when this many goals run side by side. */
export function allowSideBySide(goals: number): void {
  process.setMaxListeners(Math.max(process.getMaxListeners(), defaultMaxListeners + goals * EXIT_LISTENERS));
}

export function withoutCommands(settings: Settings, commands: readonly string[]): Settings {
  const stays = (command: string): boolean => !commands.includes(command);
  const { check, guard, measure } = settings;
  return {
    ...settings,
    check: check.filter(stays),
    guard: guard.filter(stays),
    measure: measure && stays(measure) ? measure : null,
  };
}

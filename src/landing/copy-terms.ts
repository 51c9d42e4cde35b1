import { defaultMaxListeners } from "node:events";
import { dirname } from "node:path";
import { personRequirements } from "../goal/carry-over";
import type { Goal } from "../goal/goal";
import { measureView } from "../goal/measure";
import type { GoalDraft, Settings } from "../goal/settings";
import { type Move, repoint } from "../workspace/scratch/copy-files";
import { scratchEnvironment } from "../workspace/scratch/environment";

/** These variables name state folders, which stay where they are even if that is inside the project. */
const STATE_VARIABLES = /^(GOAL_SHELL_|COPILOT_|XDG_|(HOME|USERPROFILE|TMPDIR|TEMP|TMP)$)/;

/** Each worker or item adds exit listeners for its Copilot, its Inspector and its check. */
const EXIT_LISTENERS = 3;

type Commands = Pick<Settings, "check" | "guard" | "hiddenCheck" | "measure">;

/** A goal's commands, with each path into one folder leading into the other. */
export function movedCommands({ check, guard, hiddenCheck, measure }: Partial<Commands>, move: Move): Commands {
  const moved = (commands: string[] = []): string[] => commands.map((command) => repoint(command, move));
  return {
    ...{ check: moved(check), guard: moved(guard), hiddenCheck: moved(hiddenCheck) },
    measure: measure ? repoint(measure, move) : null,
  };
}

export function workerDraft(parent: Goal, move: Move): GoalDraft {
  const { settings } = parent;
  const measure = measureView(parent);
  // A worker takes a baseline of its own, but a target in percent starts from the parent's.
  const target = typeof measure?.target === "number" ? `${measure.comparison}${measure.target}` : settings.target;
  const own = { ...movedCommands(settings, move), target, detectChecks: false, workers: 1, commit: false };
  return { objective: parent.objective, options: { ...settings, ...own, require: personRequirements(parent) } };
}

/** Keeps Node from reporting a leak when this many goals run side by side. */
export function allowSideBySide(goals: number): void {
  process.setMaxListeners(Math.max(process.getMaxListeners(), defaultMaxListeners + goals * EXIT_LISTENERS));
}

export function workerEnv(env: NodeJS.ProcessEnv, move: Move): NodeJS.ProcessEnv {
  const staying = Object.entries(env).filter(([name]) => STATE_VARIABLES.test(name));
  return { ...scratchEnvironment(env, move, dirname(move.to)), ...Object.fromEntries(staying), PWD: move.to };
}

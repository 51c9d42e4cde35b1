import { dirname } from "node:path";
import { personRequirements } from "../goal/carry-over";
import type { Goal } from "../goal/goal";
import { measureView } from "../goal/measure";
import type { GoalDraft } from "../goal/settings";
import { type Move, repoint } from "../workspace/scratch/copy-files";
import { scratchEnvironment } from "../workspace/scratch/environment";

/** These variables name state folders, which stay where they are even if that is inside the project. */
const STATE_VARIABLES = /^(GOAL_SHELL_|COPILOT_|XDG_|(HOME|USERPROFILE|TMPDIR|TEMP|TMP)$)/;

export function workerDraft(parent: Goal, move: Move): GoalDraft {
  const { settings } = parent;
  const moved = (commands: string[]): string[] => commands.map((command) => repoint(command, move));
  const measure = measureView(parent);
  const commands = {
    check: moved(settings.check),
    guard: moved(settings.guard),
    hiddenCheck: moved(settings.hiddenCheck),
    measure: settings.measure && repoint(settings.measure, move),
    // A worker takes a baseline of its own, but a target in percent starts from the parent's.
    target: typeof measure?.target === "number" ? `${measure.comparison}${measure.target}` : settings.target,
  };
  const own = { ...commands, detectChecks: false, workers: 1, commit: false };
  return { objective: parent.objective, options: { ...settings, ...own, require: personRequirements(parent) } };
}

export function workerEnv(env: NodeJS.ProcessEnv, move: Move): NodeJS.ProcessEnv {
  const staying = Object.entries(env).filter(([name]) => STATE_VARIABLES.test(name));
  return { ...scratchEnvironment(env, move, dirname(move.to)), ...Object.fromEntries(staying), PWD: move.to };
}

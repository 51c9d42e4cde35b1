import { dirname, relative, resolve } from "node:path";
import { splitArgs } from "../agent/copilot/arguments";
import type { Goal } from "../goal/goal";
import type { GoalDraft } from "../goal/settings";
import { type Move, repoint } from "../workspace/scratch/copy-files";
import { scratchEnvironment } from "../workspace/scratch/environment";
import { personRequirements } from "./carry-over";

/** Workers do not get flags that wait for a person, or that choose a session, folder or file that they cannot share. */
const NOT_FOR_WORKERS = new Set(
  `--session-id --resume --continue --connect --name --interactive --prompt -C --worktree --share --share-gist
  --usage-output-file --remote --plan`.split(/\s+/),
);
const TAKES_A_PATH = new Set(["--add-dir", "--plugin-dir", "--attachment", "--log-dir"]);
/** These variables name state folders, which stay where they are even if that is inside the project. */
const STATE_VARIABLES = /^(GOAL_SHELL_|COPILOT_|XDG_|(HOME|USERPROFILE|TMPDIR|TEMP|TMP)$)/;

export function workerDraft(parent: Goal, move: Move): GoalDraft {
  const { settings } = parent;
  const moved = (commands: string[]): string[] => commands.map((command) => repoint(command, move));
  const own = { check: moved(settings.check), guard: moved(settings.guard), workers: 1, commit: false };
  return { objective: parent.objective, options: { ...settings, ...own, require: personRequirements(parent) } };
}

/** Returns the person's Copilot flags for a worker. It gets every permission that they gave, and no other. */
export function workerArgs(args: readonly string[], root: string): string[] {
  return splitArgs(args).flatMap(({ name, values: [value], words }) => {
    if (name === null) return words;
    if (NOT_FOR_WORKERS.has(name) || (name === "--mode" && value === "plan")) return [];
    const leavesRoot = value !== undefined && relative(root, resolve(root, value)).startsWith("..");
    return TAKES_A_PATH.has(name) && leavesRoot ? [`${name}=${resolve(root, value)}`] : words;
  });
}

export function workerEnv(env: NodeJS.ProcessEnv, move: Move): NodeJS.ProcessEnv {
  const staying = Object.entries(env).filter(([name]) => STATE_VARIABLES.test(name));
  return { ...scratchEnvironment(env, move, dirname(move.to)), ...Object.fromEntries(staying), PWD: move.to };
}

import type { Goal } from "../../goal/goal";
import { isFinal } from "../../goal/records";
import { type IndexEntry, readGoal, searchIndex } from "../../store/goal-index";
import { goalDir, stateHome } from "../../store/home";
import { ownerOf } from "../../store/owner";
import { distanceFrom } from "../../store/paths";

/** Returns the open goals of this folder, or of one above it, that nobody is running. The newest comes first. */
export function idleGoals(env: NodeJS.ProcessEnv, cwd: string): Goal[] {
  const distance = distanceFrom(cwd);
  return idleGoalsWhere(env, (entry) => distance(entry.cwd) !== undefined);
}

export function idleGoalsOfSession(env: NodeJS.ProcessEnv, sessionId: string): Goal[] {
  return idleGoalsWhere(env, (entry) => entry.sessionId === sessionId);
}

function idleGoalsWhere(env: NodeJS.ProcessEnv, fits: (entry: IndexEntry) => boolean): Goal[] {
  const home = stateHome(env);
  return searchIndex(home, (entry) => entry.parent === null && !isFinal(entry.status) && fits(entry))
    .entries.filter(({ id }) => ownerOf(goalDir(home, id)) === undefined)
    .map(({ id }) => readGoal(home, id))
    .sort((a, b) => b.times.updatedAt - a.times.updatedAt);
}

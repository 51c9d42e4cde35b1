import { existsSync } from "node:fs";
import type { Goal } from "../goal/goal";
import { isFinal } from "../goal/records";
import { oneLine } from "../goal/text";
import { type IndexEntry, readGoal, searchIndex } from "./goal-index";

export function goalsWithoutFolder(home: string): Goal[] {
  const isLost = ({ status, parent, cwd }: IndexEntry): boolean =>
    !isFinal(status) && parent === null && !existsSync(cwd);
  const { entries } = searchIndex(home, isLost);
  return entries.toSorted((a, b) => b.updatedAt - a.updatedAt).map(({ id }) => readGoal(home, id));
}

/** What to tell a person who finds no goal in their folder, if the folder may have been moved. */
export function movedFolderHint(home: string): string | undefined {
  const [goal] = goalsWithoutFolder(home);
  if (goal === undefined) return undefined;
  const command = `goalctl reattach --id ${goal.id.slice(0, 8)}`;
  return `The folder of the open goal "${oneLine(goal.objective, 60)}", ${oneLine(goal.cwd)}, is gone. If it has moved here, run \`${command}\`.`;
}

import { type BacklogJournal, backlogsOf } from "../backlog/journal";
import type { GoalView } from "../goal/view";
import type { Caller } from "../integrations/requests/goal-lookup";
import { stateHome } from "../store/home";

export interface BacklogHere {
  journal: BacklogJournal;
  /** Whether the person means it, and not the folder's own goal. */
  leads: boolean;
}

/** The folder's backlog, for a person who named no goal. It leads unless their own goal is active or more recent. */
export function backlogHere(
  { actor, id, sessionId, cwd, env, onNotice }: Caller,
  goal: Pick<GoalView, "status" | "updatedAt"> | null,
): BacklogHere | undefined {
  if (actor !== "person" || id !== undefined || sessionId !== undefined) return undefined;
  const [journal] = backlogsOf(stateHome(env), cwd, (problem) => onNotice?.(`Warning: ${problem}`));
  if (journal === undefined) return undefined;
  const isLater = goal === null || journal.isRunning || journal.updatedAt > Date.parse(goal.updatedAt);
  return { journal, leads: isLater && goal?.status !== "active" };
}

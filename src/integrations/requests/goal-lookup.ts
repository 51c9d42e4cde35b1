import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { agentSessionId, sessionFolder } from "../../agent/copilot/environment";
import { goalIdOf, itemHere } from "../../backlog/find-item";
import { GoalError } from "../../goal/errors";
import { fold } from "../../goal/fold";
import type { Goal } from "../../goal/goal";
import type { Actor } from "../../goal/records";
import { goalDir, stateHome } from "../../store/home";
import { Journal } from "../../store/journal";
import { findGoalId, type UnreadableGoal } from "../../store/lookup";
import { movedFolderHint } from "../../store/moved-goals";
import { ownerOf } from "../../store/owner";
import { importPredecessorGoals } from "../predecessor/import-goals";

export interface Caller {
  actor: Actor;
  /** A goal's id, the start of one, or the key of an item in the folder's backlog. */
  id?: string;
  sessionId?: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Where copilot-goal-system kept its goals, if not in the usual place. */
  predecessor?: { home?: string; stateRoot?: string };
  /** Hears of imports, unreadable goals, an untrusted config and the like, as sentences for a person. */
  onNotice?: (text: string) => void;
}

export interface FoundGoal {
  goal: Goal;
  problems: string[];
}

/** The goal that the caller means and may see. With `latest`, a closed one will do when none is open. */
export function lookUp(caller: Caller, latest: boolean): FoundGoal | undefined {
  const home = stateHome(caller.env);
  importGoals(caller, caller.cwd);
  const id = caller.actor === "person" ? findForPerson(home, caller, latest) : findForAgent(home, caller, latest);
  if (id === undefined) return undefined;
  const journal = Journal.open(home, id);
  const goal = fold(journal.readNew());
  return maySee(caller, goal) ? { goal, problems: journal.problems } : undefined;
}

/** An agent sees its own session's goals, and one that no session or host has taken. */
export function maySee(caller: Caller, goal: Goal): boolean {
  if (caller.actor === "person") return true;
  if (goal.sessionId !== null) return goal.sessionId === sessionOf(caller);
  const hosted = ownerOf(goalDir(stateHome(caller.env), goal.id)) !== undefined;
  return goal.parent === null && !hosted && !isSubagentShell(caller.env);
}

/** Inside Copilot the environment says which session an agent is in, and no argument can say otherwise. */
export function sessionOf({ actor, sessionId, env }: Caller): string | undefined {
  const own = actor === "agent" ? agentSessionId(env) : undefined;
  if (own === undefined || !sessionId || sessionId === own) return own ?? (sessionId || undefined);
  throw new GoalError("An agent can reach only the goal of its own session. Leave out the session id.");
}

/** A subagent's shell has a session id of its own, for which Copilot keeps no folder among those of its sessions. */
export function isSubagentShell(env: NodeJS.ProcessEnv): boolean {
  const sessionId = agentSessionId(env);
  if (sessionId === undefined) return false;
  const folder = sessionFolder(env, sessionId);
  return existsSync(dirname(folder)) && !existsSync(folder);
}

/** Brings in copilot-goal-system's goals: those of `cwd`, or all. */
export function importGoals({ actor, env, predecessor, onNotice }: Caller, cwd: string | undefined): void {
  const place = predecessor?.home === undefined ? env : { ...env, HOME: predecessor.home };
  const { imported, problems } = importPredecessorGoals(stateHome(env), place, {
    cwd,
    stateRoot: predecessor?.stateRoot,
  });
  if (actor === "person") for (const id of imported) onNotice?.(`Imported goal ${id} from copilot-goal-system.`);
  for (const problem of problems) onNotice?.(`Warning: ${problem}`);
}

export function unreadableText({ id, error }: UnreadableGoal): string {
  return `Warning: goal ${id} cannot be read. ${error}`;
}

function findForPerson(home: string, caller: Caller, fallBackToLatest: boolean): string | undefined {
  const { cwd, onNotice } = caller;
  const item = caller.id === undefined ? undefined : itemHere(home, cwd, caller.id);
  const id = item === undefined ? caller.id : goalIdOf(item);
  const onUnreadable = (goal: UnreadableGoal): void => onNotice?.(unreadableText(goal));
  const found = findGoalId(home, { id, sessionId: sessionOf(caller), cwd, fallBackToLatest, onUnreadable });
  const hint = found === undefined && onNotice !== undefined ? movedFolderHint(home) : undefined;
  if (hint !== undefined) onNotice?.(hint);
  return found;
}

function findForAgent(home: string, caller: Caller, latest: boolean): string | undefined {
  const { id, cwd, env } = caller;
  const sessionId = sessionOf(caller) ?? null;
  if (id !== undefined) return findGoalId(home, { id, cwd });
  const own = { sessionId, cwd, workers: sessionId !== null };
  const mayAdopt = sessionId !== null && !isSubagentShell(env) && !env.GOAL_SHELL_SOCKET;
  return (
    findGoalId(home, own) ??
    (mayAdopt ? findGoalId(home, { sessionId: null, cwd }) : undefined) ??
    (latest ? findGoalId(home, { ...own, fallBackToLatest: true }) : undefined)
  );
}

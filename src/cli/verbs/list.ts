import type { Goal } from "../../goal/goal";
import { isFinal } from "../../goal/records";
import { formatCredits, oneLine } from "../../goal/text";
import { viewOf } from "../../goal/view-of";
import { importGoals, maySee, unreadableText } from "../../integrations/requests/goal-lookup";
import { isHosted } from "../../integrations/requests/goal-service";
import { stateHome } from "../../store/home";
import { listGoals } from "../../store/lookup";
import { callerOf } from "../caller";
import { columns, localTime } from "../columns";
import { note, print } from "../output";
import type { Invocation } from "../verb";

const SHORT_ID = 8;

export function list({ flags, json, env }: Invocation<{ here?: true; open?: true; cwd?: string }>): number {
  const caller = callerOf(flags, env);
  const isPerson = caller.actor === "person";
  const cwd = flags.here || flags.cwd !== undefined || !isPerson ? caller.cwd : undefined;
  importGoals(caller, cwd);
  const stored = listGoals(stateHome(env), { cwd });
  const goals = stored.goals.filter((goal) => maySee(caller, goal) && !(flags.open && isFinal(goal.status)));
  const unreadable = isPerson ? stored.unreadable : [];
  for (const goal of unreadable) note(unreadableText(goal));

  const running = new Set(goals.filter(({ id }) => isHosted(env, id)));
  const rows = goals.map((goal) => [
    shortId(goal, stored.goals),
    running.has(goal) ? `${goal.status}*` : goal.status,
    localTime(goal.times.updatedAt),
    String(goal.progress.passes),
    formatCredits(goal.spend.credits),
    oneLine(goal.cwd),
    oneLine(goal.parent === null ? goal.objective : `(worker) ${goal.objective}`, 60),
  ]);
  const table = columns([["ID", "STATUS", "UPDATED", "PASSES", "CREDITS", "FOLDER", "OBJECTIVE"], ...rows]);
  const views = json ? goals.map((goal) => ({ ...viewOf(goal), parent: goal.parent, hosted: running.has(goal) })) : [];
  const text =
    goals.length === 0
      ? "There are no goals."
      : running.size > 0
        ? `${table}\n* in goal-shell or goalctl run now`
        : table;
  print(json, { ok: true, goals: views, unreadable }, text);
  return 0;
}

/** Shortens an id only if `--id` would still find the goal, since imported ids may all start alike. */
function shortId({ id }: Goal, all: readonly Goal[]): string {
  const short = id.slice(0, SHORT_ID);
  return /^[0-9a-f]+$/.test(short) && !all.some((other) => other.id !== id && other.id.startsWith(short)) ? short : id;
}

import type { BacklogView } from "../../backlog/board";
import { readCurrentBoard } from "../../backlog/follow-branch";
import { backlogsOf } from "../../backlog/journal";
import type { Goal } from "../../goal/goal";
import { isFinal } from "../../goal/records";
import { creditsText, formatCredits, oneLine } from "../../goal/text";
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

export async function list({
  flags,
  json,
  env,
}: Invocation<{ here?: true; open?: true; cwd?: string }>): Promise<number> {
  const caller = callerOf(flags, env);
  const isPerson = caller.actor === "person";
  const cwd = flags.here || flags.cwd !== undefined || !isPerson ? caller.cwd : undefined;
  importGoals(caller, cwd);
  const home = stateHome(env);
  const stored = listGoals(home, { cwd });
  const journals = isPerson ? backlogsOf(home, cwd, (problem) => note(`Warning: ${problem}`)) : [];
  const boards = await Promise.all(
    journals.map(async (journal) => ({
      ...(await readCurrentBoard(journal, env)),
      root: journal.backlog.root,
      updatedAt: journal.updatedAt,
    })),
  );
  const backlogs = boards.filter(({ outcome }) => !(flags.open && outcome === "achieved"));
  const goals = stored.goals.filter((goal) => maySee(caller, goal) && !(flags.open && isFinal(goal.status)));
  const unreadable = isPerson ? stored.unreadable : [];
  for (const goal of unreadable) note(unreadableText(goal));

  const running = new Set(goals.filter(({ id }) => isHosted(env, id)));
  // An item is shown under its backlog.
  const items = new Set(backlogs.flatMap((backlog) => backlog.items.map(({ goalId }) => goalId)));
  const rows = goals
    .filter(({ id }) => !items.has(id))
    .map((goal) => [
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
  const parts = [
    ...backlogs.map((backlog) => backlogText(backlog, flags.open)),
    ...(rows.length === 0 ? [] : [running.size > 0 ? `${table}\n* in goal-shell or goalctl run now` : table]),
  ];
  const listed = backlogs.map(({ updatedAt, ...backlog }) => ({ ...backlog, updatedAt: new Date(updatedAt) }));
  print(json, { ok: true, goals: views, backlogs: listed, unreadable }, parts.join("\n\n") || "There are no goals.");
  return 0;
}

function backlogText(backlog: BacklogView & { root: string; updatedAt: number }, onlyOpen: boolean = false): string {
  const { branch, root, updatedAt, reason, items } = backlog;
  const rows = items
    .filter(({ goalId, commit }) => goalId !== null && !(onlyOpen && commit !== null))
    .map(({ key, goalId, status, credits, title }) => [
      ...[`  ${key}`, goalId?.slice(0, SHORT_ID) ?? "", status],
      ...[credits > 0 ? creditsText(credits) : "", oneLine(title, 60)],
    ]);
  return [`Backlog ${branch} in ${oneLine(root)}, ${localTime(updatedAt)}`, oneLine(reason), columns(rows)]
    .join("\n")
    .trimEnd();
}

/** Shortens an id only if `--id` would still find the goal, since imported ids may all start alike. */
function shortId({ id }: Goal, all: readonly Goal[]): string {
  const short = id.slice(0, SHORT_ID);
  return /^[0-9a-f]+$/.test(short) && !all.some((other) => other.id !== id && other.id.startsWith(short)) ? short : id;
}

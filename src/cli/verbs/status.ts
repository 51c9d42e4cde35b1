import type { BacklogView } from "../../backlog/board";
import { readCurrentBoard } from "../../backlog/follow-branch";
import { isFinal } from "../../goal/records";
import { oneLine } from "../../goal/text";
import type { GoalView } from "../../goal/view";
import { type Caller, callGoal, isHosted } from "../../integrations/requests/goal-service";
import { shortId, wayOn } from "../../integrations/way-on";
import { readGoal, searchIndex } from "../../store/goal-index";
import { stateHome } from "../../store/home";
import { backlogHere } from "../backlog-here";
import { callerOf } from "../caller";
import { columns } from "../columns";
import { note, print, printReply } from "../output";
import { type InputFlags, readInput } from "../report-input";
import type { Invocation } from "../verb";
import { boardText } from "./backlog/board-text";

const MOST_ELSEWHERE = 5;
const HOW_TO_OPEN = 'To open one, start `goal-shell` and type /goal, or run `goalctl run "OBJECTIVE" --detect-checks`.';

export async function status({ flags, json, env }: Invocation<InputFlags & { watch?: true }>): Promise<number> {
  const caller = callerOf((await readInput(flags)).which, env);
  // This import is lazy to keep `--watch` out of the small build for a plain status.
  if (flags.watch) return (await import("./watch")).watch(caller, json);
  const reply = await callGoal({ ...caller, verb: "status" });
  if (!reply.ok || caller.actor !== "person") return printReply(reply, json);
  const { goal } = reply;
  const here = backlogHere(caller, goal);
  const backlog = here && (await readCurrentBoard(here.journal, env));
  if (backlog !== undefined && here?.leads) return printBacklog(backlog, goal, json);
  if (goal === null) return printNoGoal(reply.text, caller, json);

  const next = wayOn(goal, { cwd: caller.cwd, env, hosted: isHosted(env, goal.id) });
  const aside = backlog && backlog.outcome !== "achieved" && `${backlog.reason} See \`goalctl backlog status\`.`;
  const text = [reply.text, next.text, aside && `There is also a backlog here. ${aside}`].filter(Boolean).join("\n\n");
  print(json, { ok: true, text, goal, backlog, ...(next.command !== null && { next: next.command }) }, text);
  return 0;
}

function printBacklog(backlog: BacklogView, goal: GoalView | null, json: boolean): number {
  const isOpen = goal !== null && !isFinal(goal.status);
  const aside = isOpen && `A goal of your own is also open here: \`goalctl status --id ${shortId(goal)}\`.`;
  const text = [`Backlog ${backlog.branch}`, boardText(backlog), aside].filter(Boolean).join("\n\n");
  for (const warning of backlog.warnings) note(`Warning: ${warning}`);
  print(json, { ok: true, text, goal, backlog }, text);
  return 0;
}

/** Scripts compare the first sentence, so what is only for a person goes to stderr or after it. */
function printNoGoal(text: string, { env }: Caller, json: boolean): number {
  const home = stateHome(env);
  const { entries } = searchIndex(home, ({ status, parent }) => !isFinal(status) && parent === null);
  const open = entries.sort((a, b) => b.updatedAt - a.updatedAt);
  const elsewhere = open.slice(0, MOST_ELSEWHERE).map((entry) => {
    const { id, status, cwd, objective } = readGoal(home, entry.id);
    return { id, status, cwd, objective };
  });
  if (elsewhere.length === 0) {
    print(json, { ok: true, text, goal: null }, text);
    if (!json) note(HOW_TO_OPEN);
    return 0;
  }
  const rows = elsewhere.map((goal) => [
    `  ${shortId(goal)}`,
    goal.status,
    oneLine(goal.cwd),
    oneLine(goal.objective, 60),
  ]);
  const more = open.length > rows.length ? ` \`goalctl list --open\` shows all ${open.length}.` : "";
  const lines = [text, "Open in other folders:", columns(rows), `\`goalctl status --id ID\` shows one.${more}`];
  print(json, { ok: true, text, goal: null, elsewhere }, lines.join("\n"));
  return 0;
}

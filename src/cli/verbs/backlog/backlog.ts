import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type BacklogJournal, backlogsOf } from "../../../backlog/journal";
import { renderReport } from "../../../backlog/report";
import { askToStop, readBoard, retryItem, skipItem } from "../../../backlog/requests";
import { didYouMean } from "../../../config/nearest";
import { refuseIfPersonOnly } from "../../../engine/authority";
import { GoalError, UsageError } from "../../../goal/errors";
import { oneLine } from "../../../goal/text";
import { actorOf } from "../../../integrations/requests/actor";
import { stateHome } from "../../../store/home";
import { note, print } from "../../output";
import type { Invocation } from "../../verb";
import { boardText } from "./board-text";
import { BACKLOG_ACTIONS, type BacklogFlags } from "./flags";

const NO_BACKLOG = "There is no backlog here. Start one with `goalctl backlog run FILE`.";
const STOP_WAIT_MS = 60_000;

export async function backlog(invocation: Invocation<BacklogFlags>): Promise<number> {
  const { operands, json, env } = invocation;
  const [action = "", key] = operands;
  if (action === "run") return (await import("./run")).runFromList(invocation);
  if (action === "export" || action === "import") return (await import("./exchange")).exchange(invocation);
  checkUsage(invocation);
  if (action !== "status" && action !== "report") refuseIfPersonOnly("run", actorOf(env));
  const journal = findBacklog(invocation);
  if (journal === undefined) {
    if (action !== "status") throw new GoalError(NO_BACKLOG);
    print(json, { ok: true, outcome: null, backlog: null }, NO_BACKLOG);
    return 0;
  }
  if (action === "stop") await stop(journal);
  if (action === "skip") skipItem(journal, key ?? "");
  if (action === "retry") retryItem(journal, key ?? "");
  const view = readBoard(journal);
  for (const warning of view.warnings) note(`Warning: ${warning}`);
  const report = action === "report" ? renderReport(view) : undefined;
  print(json, { ok: true, outcome: view.outcome, backlog: view, report }, report?.trimEnd() ?? boardText(view));
  return 0;
}

function checkUsage({ operands: [action = "", key], flags, options, copilotArgs }: Invocation<BacklogFlags>): void {
  if (!BACKLOG_ACTIONS.some((known) => known === action)) {
    const hint = didYouMean(action, [...BACKLOG_ACTIONS]) || ` Its commands are ${BACKLOG_ACTIONS.join(", ")}.`;
    throw new UsageError(`backlog has no command "${oneLine(action, 60)}".${hint}`);
  }
  const takesItem = action === "retry" || action === "skip";
  if (takesItem && key === undefined) throw new UsageError(`Name the item, as in \`goalctl backlog ${action} 2\`.`);
  if (!takesItem && key !== undefined)
    throw new UsageError(`backlog ${action} takes no file. Of several backlogs, choose one with --branch.`);
  const others = Object.keys({ ...flags, ...options }).filter((name) => !["branch", "cwd", "json"].includes(name));
  if (others.length + copilotArgs.length > 0)
    throw new UsageError(`backlog ${action} takes only --branch and --cwd. The other flags go with \`backlog run\`.`);
}

function findBacklog({ flags, env }: Invocation<BacklogFlags>): BacklogJournal | undefined {
  const all = backlogsOf(stateHome(env), resolve(flags.cwd ?? "."), (problem) => note(`Warning: ${problem}`));
  const branches = all.map(({ backlog }) => backlog.branch);
  if (flags.branch === undefined) {
    if (all.length > 1) note(`This is ${branches[0]}. Choose another with --branch: ${branches.slice(1).join(", ")}.`);
    return all[0];
  }
  if (all.length === 0 || branches.includes(flags.branch)) return all[branches.indexOf(flags.branch)];
  throw new UsageError(
    `No backlog here has the branch "${oneLine(flags.branch, 80)}". There is ${branches.join(", ")}.`,
  );
}

async function stop(journal: BacklogJournal): Promise<void> {
  if (!journal.isRunning) return note("It was not running.");
  askToStop(journal);
  const deadline = performance.now() + STOP_WAIT_MS;
  while (journal.isRunning) {
    if (performance.now() > deadline)
      throw new GoalError("The backlog was asked to stop, and has not yet. Watch it with `goalctl backlog status`.");
    await sleep(100);
  }
}

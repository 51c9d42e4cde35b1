import { setTimeout as sleep } from "node:timers/promises";
import { followBranch } from "../../../backlog/follow-branch";
import { type BacklogJournal, backlogsOf } from "../../../backlog/journal";
import { renderReport } from "../../../backlog/report";
import { askToStop, readBoard, retryItem, skipItem } from "../../../backlog/requests";
import { didYouMean } from "../../../config/nearest";
import { refuseIfPersonOnly } from "../../../engine/authority";
import { GoalError, UsageError } from "../../../goal/errors";
import { oneLine } from "../../../goal/text";
import { actorOf } from "../../../integrations/requests/actor";
import { stateHome } from "../../../store/home";
import { callerOf } from "../../caller";
import { note, print } from "../../output";
import type { Invocation } from "../../verb";
import { boardText } from "./board-text";
import { BACKLOG_ACTIONS, type BacklogFlags, MORNING_ACTIONS, OWN_FLAGS } from "./flags";

const NO_BACKLOG = "There is no backlog here. Start one with `goalctl backlog run FILE`.";
const STOP_WAIT_MS = 60_000;

export async function backlog(invocation: Invocation<BacklogFlags>): Promise<number> {
  const { operands, json, env } = invocation;
  const [action = "", key] = operands;
  checkOwnWords(invocation);
  if (action === "run") return (await import("./run")).runFromList(invocation);
  if (action === "export" || action === "import") return (await import("./exchange")).exchange(invocation);
  checkUsage(invocation);
  if (!["status", "review", "report", "show"].includes(action)) refuseIfPersonOnly("run", actorOf(env));
  const journal = findBacklog(invocation);
  if (journal === undefined) {
    if (action !== "status") throw new GoalError(NO_BACKLOG);
    print(json, { ok: true, outcome: null, backlog: null }, NO_BACKLOG);
    return 0;
  }
  if (MORNING_ACTIONS.some((each) => each === action)) return (await import("./morning")).morning(journal, invocation);
  for (const warning of await followBranch(journal, env)) note(`Warning: ${warning}`);
  if (action === "review") return (await import("./review")).review(journal, invocation);
  if (action === "stop") await stop(journal);
  if (action === "skip") skipItem(journal, key ?? "");
  if (action === "retry") retryItem(journal, key ?? "");
  const view = readBoard(journal);
  for (const warning of view.warnings) note(`Warning: ${warning}`);
  const report = action === "report" ? renderReport(view) : undefined;
  print(json, { ok: true, outcome: view.outcome, backlog: view, report }, report?.trimEnd() ?? boardText(view));
  return 0;
}

/** Refuses the flags and the note that only another command takes. */
function checkOwnWords({ operands: [action = "", key, extra], flags }: Invocation<BacklogFlags>): void {
  if (action === "reject" && key !== undefined && extra === undefined)
    throw new UsageError(
      `Say what to change, as in \`goalctl backlog reject ${oneLine(key, 60)} "Round to whole cents"\`.`,
    );
  if (action !== "reject" && extra !== undefined)
    throw new UsageError(
      `backlog did not expect "${oneLine(extra, 60)}". Put text with spaces in quotes. See \`goalctl backlog --help\`.`,
    );
  for (const [owner, names] of Object.entries(OWN_FLAGS)) {
    const given = names.find((name) => flags[name] !== undefined);
    if (given !== undefined && owner !== action)
      throw new UsageError(`${flagOf(given)} goes only with \`backlog ${owner}\`.`);
  }
}

function flagOf(name: string): string {
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

function checkUsage({ operands: [action = "", key], flags, options, copilotArgs }: Invocation<BacklogFlags>): void {
  if (!BACKLOG_ACTIONS.some((known) => known === action)) {
    const hint = didYouMean(action, [...BACKLOG_ACTIONS]) || ` Its commands are ${BACKLOG_ACTIONS.join(", ")}.`;
    throw new UsageError(`backlog has no command "${oneLine(action, 60)}".${hint}`);
  }
  const takesItem = ["retry", "skip", "show", "approve", "reject", "drop"].includes(action);
  if (takesItem && key === undefined) throw new UsageError(`Name the item, as in \`goalctl backlog ${action} 2\`.`);
  if (!takesItem && key !== undefined)
    throw new UsageError(`backlog ${action} takes no file. Of several backlogs, choose one with --branch.`);
  const taken = ["branch", "cwd", "json", ...(OWN_FLAGS[action] ?? [])];
  const others = Object.keys({ ...flags, ...options }).filter((name) => !taken.includes(name));
  if (others.length + copilotArgs.length > 0)
    throw new UsageError(
      `backlog ${action} takes only ${[...(OWN_FLAGS[action] ?? []).map(flagOf), "--branch"].join(", ")} and --cwd. The other flags go with \`backlog run\`.`,
    );
}

function findBacklog({ flags, env }: Invocation<BacklogFlags>): BacklogJournal | undefined {
  const all = backlogsOf(stateHome(env), callerOf(flags, env).cwd, (problem) => note(`Warning: ${problem}`));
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

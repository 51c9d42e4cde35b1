import type { FileChange } from "../goal/evidence";
import type { Goal } from "../goal/goal";
import type { Lines } from "../goal/lines";
import type { Basis, Outcome, Status } from "../goal/records";
import { redactCommand } from "../goal/redact";
import { wholeSummary } from "../goal/story";
import { oneLine, plural } from "../goal/text";
import { viewOf } from "../goal/view-of";
import { reportsNoCredits } from "../policy/limits";
import { type Voice, whatNext } from "../policy/what-next";
import { type Backlog, committedAs, type Item } from "./backlog";
import type { Listed } from "./events";
import { awaitsPass, currentAudit, verdictText } from "./plan/verdict";
import { creditsOf, type Ending, type GoalOf, heldUp, isWanted, stepOf } from "./schedule";

export interface ItemView {
  key: string;
  title: string;
  after: string[];
  requirements: string[];
  tasks: string[];
  checks: string[];
  status: Status | "waiting" | "skipped" | "done-before";
  basis: Basis | null;
  reason: string;
  goalId: string | null;
  commit: string | null;
  credits: number;
  /** The agent's account of the whole change. */
  summary: string | null;
  /** What the person should know before they rely on its commit, a sentence each. */
  caveats: string[];
  files: { count: number; first: FileChange[] };
  lines: Lines | null;
  /** What its commit rests on, a sentence each. */
  proof: string[];
  /** The side branch that holds work which has not landed. */
  keptOn: string | null;
  /** It was skipped, or done on an earlier night, and runs only if the person asks. */
  retriable: boolean;
  /** Set when it waits for the person: what they can do, with commands in backticks. */
  next: string | null;
}

export interface BacklogView extends Omit<Ending, "outcome"> {
  id: string;
  branch: string;
  base: string;
  command: string;
  /** Null while it runs. */
  outcome: Outcome | null;
  credits: number;
  /** False if model calls were made and none came with its cost. */
  creditsReported: boolean;
  activeMs: number;
  totalCredits: number | null;
  totalTime: number | null;
  items: ItemView[];
  objective: string | null;
  /** What a plan says besides its items, such as its assumptions. */
  notes: string;
  /** The Inspector's verdict on the whole branch as it is now. */
  verdict: "pass" | "fail" | null;
  /** Where that verdict stands, what the Inspector said, and what the person can do. It is null with no objective. */
  audit: { text: string; findings: string; next: string | null } | null;
  warnings: string[];
}

export function boardOf(backlog: Backlog, goalOf: GoalOf, isRunning: boolean, warnings: string[]): BacklogView {
  const { id, branch, base, command, activeMs, totalCredits, totalTime } = backlog;
  const held = heldUp(backlog, (item) => item.fault !== null || stepOf(item, goalOf(item), backlog) === "none");
  const items = [...backlog.items.values()].map((item): ItemView => {
    const { key, title, requirements, tasks, checks, work, landed, kept } = item;
    const goal = goalOf(item);
    const landing = landed ? item.landing : null;
    return {
      ...{ key, title, after: item.after.flatMap((each) => backlog.items.get(each)?.key ?? []) },
      ...{ requirements, tasks, checks: checks.map(redactCommand) },
      ...{ next: null, ...stateOf(item, goal, held.get(item), backlog, isRunning) },
      basis: landing?.basis ?? goal?.completion?.basis ?? null,
      goalId: work?.goalId ?? null,
      commit: landing?.commit ?? null,
      credits: creditsOf(item, goalOf),
      ...accountOf(item, goal),
      proof: landing?.proof ?? [],
      retriable: item.doneEarlier || (item.skipped && isWanted(item)),
      keptOn: landed ? null : (kept?.branch ?? null),
    };
  });
  const credits = items.reduce((sum, item) => sum + item.credits, backlog.credits);
  const ending = isRunning ? { outcome: null, reason: `Running: ${tally(backlog)}.` } : endingOf(backlog);
  return {
    id,
    branch,
    base,
    command,
    ...ending,
    credits,
    creditsReported:
      credits > 0 || ![...backlog.items.values()].flatMap((item) => goalOf(item) ?? []).some(reportsNoCredits),
    activeMs,
    totalCredits,
    totalTime,
    items,
    warnings,
    ...planOf(backlog, isRunning),
  };
}

const AFTER_A_FAIL = "Add an item for it to the plan and run the backlog again, or merge the branch as it is.";

function planOf(backlog: Backlog, isRunning: boolean): Pick<BacklogView, "objective" | "notes" | "verdict" | "audit"> {
  const { verdict, findings = "" } = currentAudit(backlog) ?? {};
  const text = verdictText(backlog, isRunning);
  return {
    objective: backlog.brief.objective,
    notes: backlog.brief.objective === null ? "" : backlog.brief.notes,
    verdict: verdict === "pass" || verdict === "fail" ? verdict : null,
    audit:
      text === null ? null : { text, findings, next: verdict === "fail" && awaitsPass(backlog) ? AFTER_A_FAIL : null },
  };
}

function accountOf(item: Item, goal: Goal | undefined): Pick<ItemView, "summary" | "caveats" | "files" | "lines"> {
  const landing = goal === undefined ? (committedAs(item) ?? item.takenOff) : null;
  const { changed = 0, first = [] } = goal?.evidence.files ?? {};
  return {
    summary: (landing?.summary ?? (goal && wholeSummary(goal))) || null,
    caveats: landing?.caveats ?? [],
    files: { count: landing?.files ?? changed, first: landing?.paths ?? first },
    lines: landing?.lines ?? null,
  };
}

/** How a run ends when nothing cut it short. */
export function naturalEnding(backlog: Backlog): Ending & { ranOut: true } {
  const { items, landed } = backlog;
  const left = [...items.values()].filter(isWanted);
  if (left.some(({ skipped }) => !skipped) || landed.some(({ queued }) => queued) || awaitsPass(backlog))
    return { outcome: "review", reason: `Needs you: ${tally(backlog)}.`, ranOut: true };
  const reason =
    left.length > 0
      ? `Nothing is left to do: ${tally(backlog)}, and you skipped ${left.length}.`
      : landed.length > 0
        ? `Complete: ${tally(backlog)}.`
        : "Nothing is left to do: the list has no item that is still open.";
  return { outcome: "achieved", reason, ranOut: true };
}

function endingOf(backlog: Backlog): Ending {
  const now = naturalEnding(backlog);
  const killed: Ending = { outcome: "interrupted", reason: `Its last run was killed, with ${tally(backlog)}.` };
  const { outcome, reason } = now.outcome === "achieved" || backlog.ending?.ranOut ? now : (backlog.ending ?? killed);
  return { outcome, reason };
}

function tally({ items, landed, branch }: Backlog): string {
  const total = landed.length + [...items.values()].filter(isWanted).length;
  const queued = landed.filter((item) => item.queued).length;
  const waiting = queued === 0 ? "" : `, and ${queued} more will once that is not checked out`;
  return `${landed.length - queued} of ${plural(total, "item")} landed on ${branch}${waiting}`;
}

function stateOf(
  item: Item,
  goal: Goal | undefined,
  waitsFor: Item | undefined,
  backlog: Backlog,
  isRunning: boolean,
): Pick<ItemView, "status" | "reason"> & { next?: string } {
  const retry = `\`goalctl backlog retry ${item.key}\``;
  if (item.queued) {
    const next =
      "Switch to another branch and use `goalctl backlog run`, or bring it in there with `goalctl backlog merge`.";
    return { status: "complete", reason: `It is done, and waits for ${backlog.branch}, which is checked out.`, next };
  }
  if (item.landed)
    return { status: "complete", reason: item.landing?.reason ?? "It landed, but the record of its commit is lost." };
  if (item.mark === "done") return { status: "done-before", reason: "It is marked as done in the list." };
  if (item.doneEarlier) return { status: "done-before", reason: "It was done on an earlier night." };
  if (item.origin === "removed") return { status: "skipped", reason: "It is no longer in the list." };
  if (item.mark === "put-off") return { status: "skipped", reason: "It is deferred or cancelled in the list." };
  if (item.skipped && item.takenOff !== null) {
    const next = `\`goalctl backlog approve ${item.key}\` lands it again, and ${retry} gives it back to its agent.`;
    return { status: "skipped", reason: item.failure?.reason ?? "", ...(!item.dropped && { next }) };
  }
  if (item.skipped) return { status: "skipped", reason: "You skipped it." };
  if (item.resembles !== undefined) return { status: "blocked", ...doubtAbout(item) };
  if (item.fault !== null) {
    const next = item.fault.cause === "landing-conflict" ? `${retry} gives it back to its agent.` : "Mend the cause.";
    return { status: "blocked", reason: item.fault.reason, next };
  }
  if (waitsFor !== undefined) return { status: "skipped", reason: `It needs ${waitsFor.key}, which has not landed.` };
  if (goal === undefined) return { status: "waiting", reason: sentBackText(item) ?? "It has not started yet." };
  if (goal.status === "complete")
    return { status: isRunning ? "active" : "paused", reason: "Its goal is complete, and it has yet to land." };
  if (goal.status === "active" && isRunning)
    return { status: "active", reason: `It is in pass ${goal.progress.passes}.` };
  if (goal.status === "active") return { status: "paused", reason: "It goes on with the next run." };
  const next = stepOf(item, goal, backlog) === "none" ? whatNext(viewOf(goal), voiceFor(item)) : undefined;
  return { status: goal.status, reason: goal.reason, ...(next && { next }) };
}

function sentBackText({ failure, notes }: Item): string | undefined {
  return notes.length > 0 ? `You sent it back: ${oneLine(notes.join(" "), 300)}` : failure?.reason;
}

/** What to say of a new item that may be a landed one. */
export function doubtAbout({ key, resembles = "" }: Listed): { reason: string; next: string } {
  return {
    reason: `It may be "${oneLine(resembles, 100)}", which has landed, under another title.`,
    next: `If so, mark it as done in the list. If it is new, \`goalctl backlog retry ${key}\` lets it run.`,
  };
}

function voiceFor({ key }: Item): Voice {
  return {
    command: (verb, operand) => `\`goalctl ${verb} ${key}${operand ? ` ${operand}` : ""}\``,
    goOn: (limits) => ` \`goalctl backlog ${limits.length > 0 ? `run ${limits.join(" ")}` : `retry ${key}`}\`.`,
  };
}

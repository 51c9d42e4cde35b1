import { formatDuration } from "./duration";
import { describeCounts } from "./evidence";
import { measureWords } from "./measure";
import type { Actor } from "./records";
import { isWords } from "./steering";
import { formatCredits, listSome, oneLine, plainText } from "./text";
import type { CheckView, GoalView } from "./view";
import { countedDown } from "./view-words";

export const NO_GOAL = "No goal is open.";
const ITEMS_FOR_PERSON = 5;
/** The agent needs the ids to close them. */
const ITEMS_FOR_AGENT = 200;

/** A goal as `Label: a | b` lines. */
export function statusText(goal: GoalView, reader: Actor, now: number): string {
  const most = reader === "agent" ? ITEMS_FOR_AGENT : ITEMS_FOR_PERSON;
  const list = (entries: readonly string[]): string =>
    listSome(
      entries.map((entry) => oneLine(entry, 400)),
      most,
      " | ",
    );
  const open = (kind: string): string[] =>
    goal.queue.filter((item) => item.kind === kind && item.state === "open").map(({ id, text }) => `${id} ${text}`);
  const gaps = goal.summary === null ? [] : goal.audit.filter((line) => !line.ok);
  const said = goal.steering.filter(isWords).map(({ text }) => text);
  const rows: [string, string][] = [
    ["Goal ID", goal.id],
    ["Status", goal.basis === null ? goal.status : `${goal.status} (${goal.basis})`],
    ["Objective", reader === "agent" ? plainText(goal.objective) : oneLine(goal.objective, 600)],
    ["Reason", goal.outcome === null ? "" : oneLine(goal.reason)],
    ["Waiting", oneLine(countedDown(goal.waiting, now))],
    ["Used", usageText(goal)],
    ["Checks", list([...goal.checks.map(checkText), ...goal.hiddenChecks.map(({ id, state }) => `${id}: ${state}`)])],
    ["Measure", goal.measure ? measureWords(goal.measure, goal.settings.target ?? "") : ""],
    ["Requirements", list(goal.criteria.map(({ id, text }) => `${id} ${text}`))],
    [reader === "agent" ? "The user has since said" : "You said", list(said.slice(-most))],
    ["Done so far", list(goal.doneSoFar.slice(-ITEMS_FOR_PERSON))],
    ["Remaining", list(open("task"))],
    ["Discovered issues", list(open("issue"))],
    ["Blockers", list(open("blocker"))],
    ["Audit gaps", list(gaps.map(({ line, detail }) => `${line}: ${detail}`))],
    ["Workers", list(goal.workers.map(({ name, state, detail }) => `${name} ${state} ${detail}`))],
    ["Warnings", list(goal.warnings)],
  ];
  return rows.flatMap(([label, value]) => (value === "" ? [] : `${label}: ${value}`)).join("\n");
}

export function usageText({ passes, credits, tokens, creditsReported, activeMs, settings }: GoalView): string {
  const cap = settings.maxCredits === null ? "" : ` of ${formatCredits(settings.maxCredits)}`;
  const spent = creditsReported ? `${formatCredits(credits)}${cap} credits` : `${tokens} tokens`;
  return `${passes} of ${settings.maxPasses} passes | ${spent} | ${formatDuration(Math.round(activeMs / 1000) * 1000)}`;
}

function checkText({ command, state, counts }: CheckView): string {
  return `${command}: ${state}${counts === null ? "" : ` (${describeCounts(counts)})`}`;
}

import { betterPassWords } from "./attempts";
import { formatDuration } from "./duration";
import { describeCounts } from "./evidence";
import { measureWords } from "./measure";
import { auditLabel, exitCodeOnlyWords, hasNoCheck } from "./proof-words";
import type { Actor } from "./records";
import { isFinal } from "./records";
import { isWords } from "./steering";
import { describeTest } from "./test-result";
import { formatCredits, listSome, oneLine, plainText } from "./text";
import type { CheckView, GoalView } from "./view";
import { countedDown } from "./view-words";

export const NO_GOAL = "No goal is open.";
export const NO_CHECK =
  "Warning: with no --check, nothing can prove this goal. --detect-checks takes the project's own tests.";
const ITEMS_FOR_PERSON = 5;
/** The agent needs the ids to close them. */
const ITEMS_FOR_AGENT = 200;
const LONGEST_LAST_WORDS = 400;

type Row = [label: string, value: string];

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
  const rows: Row[] = [
    ["Goal ID", goal.id],
    ["Status", goal.basis === null ? goal.status : `${goal.status} (${goal.basis})`],
    ["Objective", reader === "agent" ? plainText(goal.objective) : oneLine(goal.objective, 600)],
    ["Reason", goal.outcome === null ? "" : oneLine(goal.reason)],
    [goal.waiting?.needsPerson ? "Needs you" : "Waiting", oneLine(countedDown(goal.waiting, now))],
    ["Used", usageText(goal)],
    ...workRows(goal, reader),
    ["Requirements", list(goal.criteria.map(({ id, text }) => `${id} ${text}`))],
    [reader === "agent" ? "The user has since said" : "You said", list(said.slice(-most))],
    ["Done so far", list(goal.doneSoFar.slice(-ITEMS_FOR_PERSON))],
    ["Remaining", list(open("task"))],
    ["Discovered issues", list(open("issue"))],
    ["Blockers", list(open("blocker"))],
    [
      reader === "agent" ? "Audit gaps" : "Not done because",
      list(gaps.map(({ line, detail }) => `${reader === "agent" ? line : auditLabel(line)}: ${detail}`)),
    ],
    ["Workers", list(goal.workers.map(({ name, state, detail }) => `${name} ${state} ${detail}`))],
    ["Warnings", list(goal.warnings)],
    ["Not checked", reader === "person" ? (exitCodeOnlyWords(goal) ?? "") : ""],
  ];
  return labelled(rows).join("\n");
}

/** Where the work stands and what it cost, for the end of a run. */
export function stopLines(goal: GoalView): string[] {
  return labelled([...workRows(goal, "person"), ["Used", usageText(goal)]]);
}

export function usageText({ passes, credits, tokens, creditsReported, activeMs, settings }: GoalView): string {
  const cap = settings.maxCredits === null ? "" : ` of ${formatCredits(settings.maxCredits)}`;
  const spent = creditsReported ? `${formatCredits(credits)}${cap} credits` : `${tokens} tokens`;
  return `${passes} of ${settings.maxPasses} passes | ${spent} | ${formatDuration(Math.round(activeMs / 1000) * 1000)}`;
}

function workRows(goal: GoalView, reader: Actor): Row[] {
  const { changedFiles, status, story } = goal;
  const most = reader === "agent" ? ITEMS_FOR_AGENT : ITEMS_FOR_PERSON;
  const list = (entries: string[]): string =>
    listSome(
      entries.map((entry) => oneLine(entry, 400)),
      most,
      " | ",
    );
  const checks = [...goal.checks.map(checkText), ...goal.hiddenChecks.map(({ id, state }) => `${id}: ${state}`)];
  const red = goal.checks.flatMap(({ state, failing }) => (state === "stale" ? [] : failing.map(describeTest)));
  const paths = changedFiles.first.slice(0, most).map(({ path }) => oneLine(path));
  const more = changedFiles.count - paths.length;
  const files = paths.length === 0 ? `${more || "none"}` : `${paths.join(", ")}${more > 0 ? ` and ${more} more` : ""}`;
  const lacksCheck = reader === "person" && hasNoCheck(goal) && !isFinal(status);
  const stopped = reader === "person" && status !== "active";
  return [
    ["Checks", list(checks)],
    [
      "No check",
      lacksCheck ? "nothing can prove this goal. `goalctl set --detect-checks` adds the project's own." : "",
    ],
    ["Measure", goal.measure ? measureWords(goal.measure, goal.settings.target ?? "") : ""],
    ["Failing tests", list([...new Set(red)])],
    ["Files changed", goal.baseline !== null && (stopped || changedFiles.count > 0) ? files : ""],
    ["Earlier files", reader === "person" && goal.betterPass !== null ? betterPassWords(goal.betterPass) : ""],
    ["The agent last said", stopped ? oneLine(story.lastWords ?? "", LONGEST_LAST_WORDS) : ""],
  ];
}

function labelled(rows: Row[]): string[] {
  return rows.flatMap(([label, value]) => (value === "" ? [] : `${label}: ${value}`));
}

/** A stale result's counts are left out, since they say nothing of the files as they are. */
function checkText({ command, state, counts, excused }: CheckView): string {
  if (state === "stale") return `${command}: not run on these files`;
  const allowed = excused > 0 ? ", as allowed" : "";
  return `${command}: ${state}${counts === null ? "" : ` (${describeCounts(counts)}${allowed})`}`;
}

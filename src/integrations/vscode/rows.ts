import type { Todo } from "../../goal/activity";
import { AUDIT_LABELS, testGroups } from "../../goal/proof-words";
import type { AuditLine, QueueItem, Requirement, Status } from "../../goal/records";
import { formatCredits, listSome, oneLine, plainText } from "../../goal/text";
import type { CheckState, CheckView, GoalView } from "../../goal/view";
import { checkWords, costWords, experimentWords, roughDuration, statusWord, waitingWords } from "../../goal/view-words";

/** An icon is a codicon and a theme colour. Each state has its own shape, so that colour is never the only sign. */
export type Icon = readonly [name: string, colour?: string];

export interface Row {
  /** The id is unique in its view, and stays the same across refreshes. */
  id: string;
  label: string;
  detail?: string;
  tooltip?: string;
  icon?: Icon;
  children?: Row[];
  /** A click opens this check's log. */
  check?: string;
}

const GOOD: Icon = ["pass", "testing.iconPassed"];
const BAD: Icon = ["error", "testing.iconFailed"];
const WARNING: Icon = ["warning", "list.warningForeground"];
const PENDING: Icon = ["circle-large-outline"];
const BUSY: Icon = ["loading~spin"];

export const STATUS_ICONS: Readonly<Record<Status, Icon>> = {
  draft: PENDING,
  active: ["target", "charts.blue"],
  paused: ["debug-pause", "list.warningForeground"],
  blocked: BAD,
  review: ["eye", "list.warningForeground"],
  complete: ["pass-filled", "testing.iconPassed"],
  cancelled: ["circle-slash"],
};

const CHECK_ICONS: Readonly<Record<CheckState, Icon>> = {
  unrun: PENDING,
  running: BUSY,
  pass: GOOD,
  fail: BAD,
  flaky: WARNING,
  timeout: BAD,
  stale: ["history"],
};

const TODO_ICONS: Readonly<Record<Todo["status"], Icon>> = {
  pending: PENDING,
  in_progress: ["arrow-right"],
  done: GOOD,
  blocked: BAD,
};

export function goalRows(goal: GoalView, hosted: boolean, now: number): Row[] {
  const { settings } = goal;
  const waiting = waitingWords(goal, now) ?? (goal.experiment ? experimentWords(goal.experiment) : goal.inspecting);
  const cap = settings.maxCredits === null ? "" : ` of ${formatCredits(settings.maxCredits)}`;
  const spent = goal.creditsReported ? `${formatCredits(goal.credits)}${cap} credits` : costWords(goal, goal);
  const used = `${goal.passes} of ${settings.maxPasses} passes · ${spent} · ${roughDuration(goal.activeMs)}`;
  const unattended = goal.status === "active" && !hosted && goal.sessionId === null;
  const status = statusWord(goal).replace(/^./, (letter) => letter.toUpperCase());
  return [
    row(
      "status",
      status,
      STATUS_ICONS[goal.status],
      unattended ? "no Copilot is working on it yet" : undefined,
      goal.reason,
    ),
    ...(waiting ? [row("waiting", waiting, goal.waiting?.needsPerson ? ["bell-dot"] : ["watch"])] : []),
    row("used", "Used", ["dashboard"], used),
    ...goal.checks.map((check) => checkRow(check, settings.repeat)),
    ...(goal.checks.some(({ role }) => role === "check")
      ? []
      : [row("unproved", "No check", WARNING, "nothing can prove it")]),
    ...testGroups(goal).flatMap(({ label, tests }) =>
      group(
        label,
        `Tests: ${label}`,
        tests.map((name) => row(`${label} ${name}`, name, ["beaker"])),
      ),
    ),
    ...group("requirements", "Requirements", goal.criteria.map(requirementRow)),
    ...group(
      "workers",
      "Workers",
      goal.workers.map(({ name, state, detail }) => row(`worker ${name}`, name, ["hubot"], `${state} ${detail}`)),
    ),
    ...goal.warnings.map((text, index) => row(`warning ${index}`, text, WARNING)),
  ];
}

export function queueRows({ queue, todos }: GoalView): Row[] {
  const rank = ({ state, kind }: QueueItem): number => (state !== "open" ? 2 : kind === "blocker" ? 0 : 1);
  const own = todos.map(({ id, title, status }) => row(`todo ${id}`, title, TODO_ICONS[status]));
  return [...queue.toSorted((a, b) => rank(a) - rank(b)).map(itemRow), ...group("todos", "Copilot's own list", own)];
}

export function auditRows({ audit, overrides, personEdits, summary, status }: GoalView): Row[] {
  // Until the agent claims to be done, a failing audit line is only unfinished work, unless it is about the checks.
  const early = summary === null && status !== "review";
  const gapIcon = ({ line }: AuditLine): Icon =>
    overrides.includes(line) ? WARNING : early && line !== "checks" ? PENDING : BAD;
  return [
    ...audit.map((line) => auditRow(line, line.ok ? GOOD : gapIcon(line), overrides.includes(line.line))),
    ...(summary ? [row("summary", "The agent says", ["quote"], summary)] : []),
    ...(personEdits.length > 0 ? [row("edits", "Edited by you", ["edit"], listSome(personEdits, 20))] : []),
  ];
}

/** The status bar's text holds none of the goal's own words. */
export function statusBarText(goal: GoalView): string {
  const green = goal.checks.filter(({ state }) => state === "pass").length;
  const checks = goal.closedAt === null && goal.checks.length > 0 ? ` · ${green}/${goal.checks.length} checks` : "";
  const word = goal.waiting?.needsPerson ? "needs you" : statusWord(goal);
  return `$(${goal.running || goal.inspecting ? BUSY[0] : STATUS_ICONS[goal.status][0]}) Goal: ${word}${checks}`;
}

export function needsPerson({ status, outcome, waiting }: GoalView): boolean {
  if (status === "paused") return outcome !== "interrupted";
  return status === "review" || status === "blocked" || waiting?.needsPerson === true;
}

function checkRow(check: CheckView, repeat: number): Row {
  const { command, role, state, baseline, excerpt } = check;
  const words = `${checkWords(check, repeat)}${role === "guard" ? " · guard" : ""}`;
  const more = `Before the work: ${baseline}\n${state === "pass" ? "" : excerpt}`;
  return { ...row(`${role} ${command}`, command, CHECK_ICONS[state], words, more), check: command };
}

function requirementRow({ id, text, evidence }: Requirement): Row {
  // The row gets no tick, since the evidence is only the agent's word.
  return row(
    id,
    text,
    evidence ? ["quote"] : PENDING,
    id,
    evidence ? `The agent says: ${evidence}` : "No evidence yet",
  );
}

function itemRow({ id, kind, state, text, resolution }: QueueItem): Row {
  const open = { task: PENDING, issue: ["bug", WARNING[1]], blocker: BAD } as const;
  const icon: Icon = state === "open" ? open[kind] : state === "done" ? ["check"] : ["dash"];
  const detail = state === "open" ? `${id}${kind === "task" ? "" : ` · ${kind}`}` : `${id} · ${state}`;
  return row(id, text, icon, detail, resolution ? [resolution.resolution, ...resolution.evidence].join("\n") : "");
}

function auditRow({ line, ok, detail, source, evidence }: AuditLine, icon: Icon, overridden: boolean): Row {
  const basis = source === "observed" ? "Seen by goal-shell." : "Rests on the agent's word.";
  const further = evidence.filter((text) => !detail.includes(text));
  const children = ok ? [] : further.map((text, index) => row(`${line} ${index}`, text));
  const more = [...further, basis].join("\n");
  return { ...row(line, AUDIT_LABELS[line], icon, `${overridden ? "overridden: " : ""}${detail}`, more), children };
}

function group(id: string, label: string, children: Row[]): Row[] {
  return children.length === 0 ? [] : [{ ...row(id, label, ["checklist"], String(children.length)), children }];
}

function row(id: string, label: string, icon?: Icon, detail?: string, more: string = ""): Row {
  const tooltip = plainText([label, detail, more].filter(Boolean).join("\n")).trim();
  return { id, label: oneLine(label, 200), detail: detail && oneLine(detail, 300), tooltip, icon };
}

import { formatDuration } from "../goal/duration";
import { describeCounts, type FileChange, type TestCounts } from "../goal/evidence";
import type { AuditLine } from "../goal/records";
import { redact } from "../goal/redact";
import { formatCredits, oneLine, plural } from "../goal/text";
import type { CheckView, GoalView } from "../goal/view";

export interface Receipt
  extends Pick<
    GoalView,
    | "id"
    | "objective"
    | "status"
    | "basis"
    | "reason"
    | "summary"
    | "createdAt"
    | "closedAt"
    | "baseline"
    | "snapshot"
    | "passes"
    | "activeMs"
    | "tokens"
    | "overrides"
    | "personEdits"
    | "inspection"
  > {
  /** Null where Copilot reported none. */
  credits: number | null;
  repeat: number;
  allowEdits: string[];
  checks: {
    command: string;
    role: CheckView["role"];
    before: { result: CheckView["baseline"]; counts: TestCounts | null };
    after: { result: CheckView["state"]; counts: TestCounts | null };
  }[];
  requirements: { id: string; text: string; evidence: string | null }[];
  /** What the agent found on the way, and how it says that each was settled. */
  issues: { id: string; text: string; resolution: string | null }[];
  audit: Omit<AuditLine, "evidence">[];
  files: FileChange[];
}

const MAX_FILES_LISTED = 100;
const BASES = {
  proved: "**Proved.** A check went from red to green.",
  tested: "**Tested.** The agent's new tests are red on the old code, and notice when the new code is taken away.",
  inspected: "**Inspected.** A separate model run passed it; no check proves it.",
  approved: "**Approved.** A person accepted it.",
} as const;

/** The proof of a goal as data, with secrets masked and no local path. */
export function receiptOf(goal: GoalView, changes: readonly FileChange[]): Receipt {
  const { id, objective, status, basis, reason, summary, createdAt, closedAt, baseline, snapshot } = goal;
  const { passes, activeMs, tokens, overrides, personEdits, inspection } = goal;
  const receipt: Receipt = {
    ...{ id, objective, status, basis, reason, summary, createdAt, closedAt, baseline, snapshot },
    ...{ passes, activeMs, tokens, overrides, personEdits, inspection },
    credits: goal.creditsReported ? goal.credits : null,
    repeat: goal.settings.repeat,
    allowEdits: goal.settings.allowEdits,
    checks: goal.checks.map((check) => ({
      command: check.command,
      role: check.role,
      before: { result: check.baseline, counts: check.baselineCounts },
      after: { result: check.state, counts: check.counts },
    })),
    requirements: goal.criteria.map(({ id, text, evidence }) => ({ id, text, evidence })),
    issues: goal.queue
      .filter(({ kind, state }) => kind === "issue" && state !== "struck")
      .map(({ id, text, resolution }) => ({ id, text, resolution: resolution?.resolution ?? null })),
    audit: goal.audit.map(({ line, ok, detail, source }) => ({ line, ok, detail, source })),
    files: changes.map(({ path, change }) => ({ path, change })),
  };
  const mask = (text: string): string => redact(text.replace(/ \(log: [^)]*\)/g, ""));
  return JSON.parse(JSON.stringify(receipt, (_, value) => (typeof value === "string" ? mask(value) : value)));
}

/** The receipt as Markdown for a pull request. Nothing that a person or an agent wrote can become markup. */
export function renderReceipt(goal: GoalView, changes: readonly FileChange[]): string {
  const receipt = receiptOf(goal, changes);
  const { status, basis, summary, inspection } = receipt;
  const done = status === "complete" && basis !== null;
  const blocks = [
    `## ${done ? "Goal achieved" : "Goal not achieved"}`,
    `> ${prose(receipt.objective)}`,
    done ? BASES[basis] : `**Status: ${status}.** ${prose(receipt.reason)}`.trim(),
    ...section("Checks", checksTable(receipt)),
    ...section("Audit", auditTable(receipt)),
    ...section("Overridden by the person who approved it", bullets(receipt.overrides.map(prose))),
    ...section("Requirements", bullets(receipt.requirements.map(requirementLine))),
    ...section("Issues that the agent found", bullets(receipt.issues.map(issueLine))),
    ...section("The agent's summary", summary ? `> ${prose(summary)}` : ""),
    ...section("The Inspector", inspection ? `> Verdict: ${inspection.verdict}. ${prose(inspection.findings)}` : ""),
    ...section(
      `${plural(receipt.files.length, "file")} changed`,
      bullets(receipt.files.map(({ path, change }) => `${change} ${code(path)}`)),
    ),
    ...section("Edited by the person", bullets(receipt.personEdits.map(code))),
    ...section("Unprotected with `--allow-edits`", bullets(receipt.allowEdits.map(code))),
    "---",
    footer(receipt),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function checksTable({ checks, repeat }: Receipt): string {
  const outcome = ({ result, counts }: { result: string; counts: TestCounts | null }): string =>
    counts === null ? result : `${result} (${describeCounts(counts)})`;
  const rows = checks.map(({ command, role, before, after }) => [
    cellCode(command),
    role,
    outcome(before),
    outcome(after) + (repeat > 1 && after.result === "pass" ? `, ${repeat} times in a row` : ""),
  ]);
  return table(["Command", "Role", "Before", "After"], rows);
}

function auditTable({ audit }: Receipt): string {
  const rows = audit.map(({ line, ok, source, detail }) => [line, ok ? "yes" : "**no**", source, prose(detail)]);
  return table(["Line", "Holds", "Source", "Detail"], rows);
}

function requirementLine({ id, text, evidence }: Receipt["requirements"][number]): string {
  return `${prose(id)}: ${prose(text)} (${evidence === null ? "no evidence" : `claimed: ${prose(evidence)}`})`;
}

function issueLine({ id, text, resolution }: Receipt["issues"][number]): string {
  return `${prose(id)}: ${prose(text)} (${resolution === null ? "not resolved" : `claimed: ${prose(resolution)}`})`;
}

function footer({ id, baseline, snapshot, passes, credits, activeMs }: Receipt): string {
  return [
    plural(passes, "pass", "passes"),
    credits === null ? "credits not reported" : `${formatCredits(credits)} credits`,
    formatDuration(activeMs),
    ...(baseline === null ? [] : [`baseline ${code(baseline.slice(0, 12))}`]),
    ...(snapshot === null ? [] : [`snapshot ${code(snapshot)}`]),
    `goal ${code(id)}`,
  ].join(" · ");
}

function section(title: string, body: string): string[] {
  return body === "" ? [] : [`### ${title}`, body];
}

function table(head: string[], rows: string[][]): string {
  if (rows.length === 0) return "";
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function bullets(items: string[]): string {
  const more = items.length > MAX_FILES_LISTED ? [`and ${items.length - MAX_FILES_LISTED} more`] : [];
  return [...items.slice(0, MAX_FILES_LISTED), ...more].map((item) => `- ${item}`).join("\n");
}

/** One line of inert text. A code span stays one; mentions, issue numbers and addresses become code, which links nothing. */
function prose(text: string): string {
  return oneLine(text)
    .split(/(`[^`]+`|(?:https?:\/\/|www\.)[^\s`]+|(?<!\w)@[\w/-]+|#\d+)/)
    .map((part, at) =>
      at % 2 === 0 ? part.replace(/[\\`*_[\]<>|~&#$]/g, "\\$&") : cellCode(part.replace(/^`|`$/g, "")),
    )
    .reduce((line, part) => (line.endsWith("`") && part.startsWith("`") ? `${line} ${part}` : line + part), "")
    .replace(/^[-+=]|(?<=^\d+)[.)]/, "\\$&");
}

/** In a table, a bar ends the cell even inside a code span. */
function cellCode(text: string): string {
  return text.includes("|") ? oneLine(text).replace(/[\\`*_[\]<>|~&#$@:]/g, "\\$&") : code(text);
}

function code(text: string): string {
  const line = oneLine(text);
  const fence = "`".repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return fence.length > 1 || line === "" ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

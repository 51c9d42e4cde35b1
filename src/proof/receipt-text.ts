import { steeringWords } from "../config/steering-words";
import { attemptWords } from "../goal/attempts";
import { formatDuration } from "../goal/duration";
import type { FileChange } from "../goal/evidence";
import { measureWords } from "../goal/measure";
import { auditLabel, experimentFindings, judgedNothing, testGroups } from "../goal/proof-words";
import type { SteeringEntry } from "../goal/steering-entry";
import { creditsText, plural } from "../goal/text";
import type { GoalView } from "../goal/view";
import { costWords } from "../goal/view-words";
import { bullets, cellCode, code, prose, section, table } from "./markdown";
import { CHECK_COLUMNS, filesSection, isSaidIn, linesSection, outcomeCell, testsSection } from "./proof-sections";
import { publishable, type Receipt, receiptOf } from "./receipt";

const BASES = {
  proved: "**Proved.** A check that failed before the work now passes.",
  tested: "**Tested.** The agent's new tests fail on the old code, and fail again when the new code is disabled.",
  inspected: "**Inspected.** A separate model run passed it; no check proves it.",
  approved: "**Approved.** A person accepted it.",
} as const;
const SOURCES = { observed: "seen by goal-shell", claimed: "the agent's word" } as const;
const HAVE_A_SECTION: readonly string[] = ["checks", "inspector"];
/** A change to one of these changes what it takes to be done. */
const PROOF_TERMS: readonly string[] =
  "objective require check guard hiddenCheck allowFailing allowEdits protect paths repeat inspector minBasis measure target serve serveUrl".split(
    " ",
  );

/** The receipt as Markdown for a pull request. Nothing that a person or an agent wrote can become markup. */
export function renderReceipt(goal: GoalView, changes: readonly FileChange[]): string {
  const receipt = receiptOf(goal, changes);
  const { status, basis, inspection, measure, attempts } = receipt;
  const done = status === "complete" && basis !== null;
  const reason = done ? "" : receipt.reason;
  const notChecked = receipt.notChecked.filter((note) => !isSaidIn([reason], note));
  const findings = experimentFindings(goal)
    .map((text) => publishable(text, goal))
    .filter((note) => !isSaidIn([reason, ...notChecked], note));
  const blocks = [
    `## ${done ? "Goal achieved" : "Goal not achieved"}`,
    `> ${prose(receipt.objective)}`,
    done ? BASES[basis] : `**Status: ${status}.** ${prose(receipt.reason)}`.trim(),
    ...changedTermsWarning(receipt),
    ...linesSection(receipt.lines),
    ...section("The agent's summary", agentsAccount(receipt)),
    ...section("Checks", checksTable(receipt)),
    ...section("Measure", measure ? prose(measureWords(measure, goal.settings.target ?? "")) : ""),
    ...testsSection(testGroups(goal), (name) => publishable(name, goal)),
    ...section("The agent's reasons for changing tests", bullets(receipt.testReasons.map(prose))),
    ...section("Tried on the old code", bullets(findings.map(prose))),
    ...section("Not checked", bullets(notChecked.map(prose))),
    ...section("Requirements", bullets(receipt.requirements.map(requirementLine))),
    ...section("Issues that the agent found", bullets(receipt.issues.map(issueLine))),
    ...section("The Inspector", inspection ? `> Verdict: ${inspection.verdict}. ${prose(inspection.findings)}` : ""),
    ...section("What the person said and changed", bullets(receipt.steering.flatMap(steeringLine))),
    ...section(
      "Attempts",
      attempts.length > 1 ? bullets(attempts.map((one) => prose(attemptWords(one, costWords(goal, one))))) : "",
    ),
    ...section("Audit", auditTable(goal, receipt, findings)),
    ...section("Overridden by the person who approved it", bullets(receipt.overrides.map(auditLabel))),
    ...filesSection(receipt.files),
    ...section("Edited by the person", bullets(receipt.personEdits.map(code))),
    ...section("Unprotected with `--allow-edits`", bullets(receipt.allowEdits.map(code))),
    ...section("Allowed to keep failing with `--allow-failing`", bullets(receipt.allowFailing.map(code))),
    "---",
    footer(receipt),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function changedTermsWarning({ steering, droppedChecks }: Receipt): string[] {
  if (!steering.some((entry) => entry.kind === "changed" && PROOF_TERMS.includes(entry.term))) return [];
  const red = droppedChecks.filter(({ result }) => result !== null && result !== "pass");
  const dropped = red.map(({ command }) => ` ${code(command)} was not passing when it was dropped.`).join("");
  return [`**The terms changed after the goal was opened,** as listed below.${dropped}`];
}

function agentsAccount({ summary, earlierSummaries, lastWords }: Receipt): string {
  const quote = (lead: string, text: string | null): string[] => (text ? [`> ${lead}${prose(text)}`] : []);
  const closing = lastWords?.replace(/\s*GOAL_STATUS:.*/s, "") ?? null;
  return [
    ...quote("", summary),
    ...earlierSummaries.flatMap((text) => quote("**At an earlier review:** ", text)),
    ...quote("**Its last words:** ", closing !== null && isSaidIn([summary ?? ""], closing) ? null : closing),
  ].join("\n>\n");
}

function checksTable({ checks, hiddenChecks, droppedChecks, repeat }: Receipt): string {
  const rows = [
    ...checks.map(({ command, role, before, after }) => [
      cellCode(command),
      role,
      outcomeCell(before),
      outcomeCell(after) + (repeat > 1 && after.result === "pass" ? `, ${repeat} times in a row` : ""),
    ]),
    ...hiddenChecks.map(({ id, state }) => [prose(id), "hidden check", "", state]),
    ...droppedChecks.map((check) => [cellCode(check.command), "**dropped**", "", `last run: ${outcomeCell(check)}`]),
  ];
  return table(CHECK_COLUMNS, rows);
}

/** Leaves out the lines that had nothing to judge, and those that hold for a reason which is given above. */
function auditTable(goal: GoalView, { audit }: Receipt, said: readonly string[]): string {
  const isNews = ({ line, ok, detail }: Receipt["audit"][number]): boolean =>
    !ok || !(judgedNothing(goal, { line, ok }) || HAVE_A_SECTION.includes(line) || isSaidIn(said, detail));
  const rows = audit
    .filter(isNews)
    .map(({ line, ok, source, detail }) => [auditLabel(line), ok ? "yes" : "**no**", SOURCES[source], prose(detail)]);
  return table(["Condition", "Met", "Source", "Detail"], rows);
}

function steeringLine(entry: SteeringEntry): string[] {
  const { verb, detail } = steeringWords(entry);
  const when = entry.pass === 0 ? "Before pass 1" : `At pass ${entry.pass}`;
  return detail === "" ? [] : [`${when}, ${verb} ${prose(detail)}`];
}

function requirementLine({ id, text, evidence }: Receipt["requirements"][number]): string {
  return `${prose(id)}: ${prose(text)} (${evidence === null ? "no evidence" : `the agent says: ${prose(evidence)}`})`;
}

function issueLine({ id, text, resolution }: Receipt["issues"][number]): string {
  return `${prose(id)}: ${prose(text)} (${resolution === null ? "not resolved" : `the agent says: ${prose(resolution)}`})`;
}

function footer({ id, baseline, snapshot, passes, credits, activeMs }: Receipt): string {
  return [
    plural(passes, "pass", "passes"),
    credits === null ? "credits not reported" : creditsText(credits),
    formatDuration(activeMs),
    ...(baseline === null ? [] : [`files before ${code(baseline.slice(0, 12))}`]),
    ...(snapshot === null ? [] : [`files after ${code(snapshot)}`]),
    `goal ${code(id)}`,
  ].join(" · ");
}

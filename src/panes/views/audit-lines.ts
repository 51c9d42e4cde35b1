import { steeringWords } from "../../config/steering-words";
import { describeCounts } from "../../goal/evidence";
import { auditLabel, experimentFindings, judgedNothing, uncheckedWords } from "../../goal/proof-words";
import type { AuditLine } from "../../goal/records";
import { listSome } from "../../goal/text";
import type { CheckView, GoalView } from "../../goal/view";
import { BLANK, bold, flow, heading, type Line, muted, type Span, spaces, span, wrap } from "../draw/lines";
import { linesMeter, spotLines } from "./diff-view";
import { checkRow } from "./goal-section";
import { CHECK_MARKS, mark } from "./marks";
import { testLines } from "./work-sections";

const MOST_TESTS = 50;
const NAME_COLUMN = 15;
/** The evidence for these lines is the summary and the requirements, which the report quotes in full below them. */
const QUOTED_IN_FULL: readonly AuditLine["line"][] = ["claim", "coverage"];

/** Draws the audit for the side pane. Failing lines are shown in full, and the others by name. */
export function auditSummary(goal: GoalView, width: number): Line[] {
  const audit = goal.audit.filter((entry) => !judgedNothing(goal, entry));
  const holding = audit.filter(({ ok }) => ok);
  return [
    heading("AUDIT", [muted(`${holding.length} of ${audit.length} met`)], width),
    ...audit
      .filter(fails)
      .flatMap((entry) => [
        [verdict(entry), bold(auditLabel(entry.line))],
        ...wrap(entry.detail, width, { lead: [spaces(2)], maxLines: 4 }),
      ]),
    ...flow(
      audit.filter((entry) => !fails(entry)).map((entry) => [verdict(entry), muted(auditLabel(entry.line))]),
      width,
      spaces(2),
    ),
  ];
}

/** Draws the whole audit, with what goal-shell saw set apart from what the agent said. */
export function auditReport(goal: GoalView, width: number): Line[] {
  const group = (title: string, aside: Span, lines: Line[]): Line[] =>
    lines.length > 0 ? [BLANK, heading(title, width >= 34 ? [aside] : [], width), ...lines] : [];
  const from = (source: AuditLine["source"]): Line[] =>
    goal.audit
      .filter((entry) => entry.source === source)
      .flatMap((entry) =>
        auditEntry(goal, QUOTED_IN_FULL.includes(entry.line) ? { ...entry, evidence: [] } : entry, width),
      );
  const quoted = (text: string): Line[] => wrap(text, width - 4).map((line) => [span("  │ ", "claimed"), ...line]);
  const noted = (label: string, items: string[]): Line[] =>
    items.length > 0 ? wrap(`${label}: ${listSome(items, 20)}`, width, { tone: "warning" }) : [];
  const listed = (texts: string[]): Line[] => texts.flatMap((text) => wrap(text, width, { lead: [muted("· ")] }));
  const steered = goal.steering.map(steeringWords).flatMap(({ verb, detail }) => (detail ? `${verb} ${detail}` : []));
  return [
    ...wrap(goal.objective, width, { bold: true, maxLines: 6 }),
    ...(goal.status !== "active" && goal.reason ? wrap(goal.reason, width) : []),
    ...noted("Overridden in approving", goal.overrides.map(auditLabel)),
    ...noted("Edited by you", goal.personEdits),
    ...group("CHANGED LINES", muted("run by goal-shell"), [
      ...linesMeter(goal.lines, width),
      ...spotLines(goal.lines, width),
    ]),
    ...group("OBSERVED", muted("seen by goal-shell"), from("observed")),
    ...group(
      "CHECKS",
      muted("run by goal-shell"),
      goal.checks.flatMap((check) => [...checkRow(check, goal.settings.repeat, width), [muted(baselineWords(check))]]),
    ),
    ...group("TESTS", muted("run by goal-shell"), [
      ...testLines(goal, width, MOST_TESTS),
      ...listed(experimentFindings(goal)),
    ]),
    ...group("NOT CHECKED", muted("judge it yourself"), listed(uncheckedWords(goal))),
    ...group("INSPECTOR", muted("a model's judgement"), inspectorLines(goal, width)),
    ...group("CLAIMED", span("the agent's word", "claimed"), [
      ...from("claimed"),
      ...(goal.summary ? [[muted("  Summary")], ...quoted(goal.summary)] : []),
      ...goal.story.testReasons.flatMap((reason) => [[muted("  Why it changed a test")], ...quoted(reason)]),
      ...(goal.story.lastWords && goal.status !== "active"
        ? [[muted("  Last words")], ...quoted(goal.story.lastWords)]
        : []),
      ...goal.criteria.flatMap(({ id, text, evidence }) => [
        ...wrap(text, width, { lead: [muted(`  ${id} `)] }),
        ...(evidence ? quoted(evidence) : [[muted("    no evidence yet")]]),
      ]),
    ]),
    ...group("YOU", muted("since the goal opened"), listed(steered)),
  ];
}

function auditEntry(goal: GoalView, entry: AuditLine, width: number): Line[] {
  const name = [
    judgedNothing(goal, entry) ? muted("– ") : verdict(entry),
    span(auditLabel(entry.line).padEnd(NAME_COLUMN), "text", { bold: fails(entry) }),
  ];
  const indent = spaces(width >= 60 ? NAME_COLUMN + 2 : 2);
  return [
    ...(width >= 60 ? [] : [name]),
    ...wrap(entry.detail, width, { lead: width >= 60 ? name : [indent], tone: fails(entry) ? "text" : "muted" }),
    ...entry.evidence.flatMap((text) => wrap(text, width, { lead: [indent, muted("└ ")], tone: "muted", maxLines: 8 })),
  ];
}

function inspectorLines({ inspecting, inspection, snapshot }: GoalView, width: number): Line[] {
  if (inspecting) return wrap(inspecting, width, { lead: [mark(CHECK_MARKS.running)] });
  if (!inspection) return [];
  const verdicts = {
    pass: bold("✓ PASS", "success"),
    fail: bold("✗ FAIL", "danger"),
    blocked: bold("! BLOCKED", "warning"),
    none: bold("? no verdict", "warning"),
  };
  return [
    [verdicts[inspection.verdict], muted(inspection.snapshot === snapshot ? "" : " on earlier files")],
    ...wrap(inspection.findings, width, { lead: [spaces(2)] }),
  ];
}

function baselineWords({ role, baseline, baselineCounts }: CheckView): string {
  const words = { pass: "passing", fail: "failing", flaky: "flaky", unknown: "unknown" }[baseline];
  const counted = baselineCounts && (baseline === "pass" || (baseline === "fail" && baselineCounts.failed > 0));
  return `  ${role} · before the work: ${counted ? describeCounts(baselineCounts) : words}`;
}

function verdict({ ok, pending }: AuditLine): Span {
  return mark(CHECK_MARKS[ok ? "pass" : pending ? "unrun" : "fail"]);
}

function fails({ ok, pending }: AuditLine): boolean {
  return !ok && !pending;
}

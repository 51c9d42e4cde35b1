import { inspectedGrounds, judgeBasis, observedGrounds } from "./audit-basis";
import { judgeChecks, judgeInspector, judgeIntegrity, judgePaths } from "./audit-proof";
import { judgeClaim, judgeCoverage, judgeInspection, judgeQueue } from "./audit-report";
import { type StopCause, stopFor } from "./causes";
import { checkViews } from "./check-state";
import type { NewEvent } from "./events";
import { type Finding, gap } from "./finding";
import { currentSnapshot, type Goal } from "./goal";
import type { AuditLine, Basis } from "./records";

export interface Audit {
  findings: Finding[];
  /** What would tell done from not done, were the goal closed now. */
  basis: Basis | null;
  /** `refused`: the agent has work left. `inspect`: only the Inspector's verdict is missing. */
  verdict: "accepted" | "refused" | "inspect" | "review";
}

const REVIEW_CAUSES: Partial<Record<Finding["line"], StopCause>> = {
  checks: "flaky-check",
  integrity: "tests-changed",
  paths: "outside-paths",
  inspector: "inspector-undecided",
  basis: "no-basis",
};

/** Whether the goal is done. The pane, the prompts, `--json` and the receipt all show this one result. */
export function audit(goal: Goal): Audit {
  const checks = checkViews(goal);
  const observed = observedGrounds(goal, checks);
  const lines: Finding[] = [
    { line: "claim", source: "claimed", ...judgeClaim(goal) },
    {
      line: "inspection",
      source: goal.progress.looked || goal.progress.watched ? "observed" : "claimed",
      ...judgeInspection(goal),
    },
    { line: "coverage", source: "claimed", ...judgeCoverage(goal) },
    { line: "queue", source: "claimed", ...judgeQueue(goal) },
    { line: "checks", source: "observed", ...judgeChecks(goal, checks) },
    { line: "integrity", source: "observed", ...judgeIntegrity(goal, checks) },
    { line: "paths", source: "observed", ...judgePaths(goal) },
  ];
  const allElseHolds = lines.every((line) => line.ok);
  const judged = judgeInspector(goal, observed?.basis === "proved");
  const inspector =
    judged.settledBy === "inspector" && !allElseHolds
      ? gap("later", "not asked yet; it is asked once everything else is in order")
      : judged;

  const passed = goal.evidence.inspections.get(currentSnapshot(goal) ?? "")?.verdict === "pass";
  const grounds = observed ?? (passed && allElseHolds ? inspectedGrounds(goal, checks) : null);
  const turn = !allElseHolds ? "later" : inspector.ok ? "now" : "before-inspector";
  const findings: Finding[] = [
    ...lines,
    { line: "inspector", source: "observed", ...inspector },
    { line: "basis", source: "observed", ...judgeBasis(goal, checks, grounds, turn) },
  ];
  return { findings, basis: grounds?.basis ?? null, verdict: verdictOf(findings) };
}

export function auditLines(findings: readonly Finding[]): AuditLine[] {
  return findings.map(({ line, ok, settledBy, detail, source, evidence }) => {
    const pending = settledBy === "later" || settledBy === "inspector";
    return { line, ok, ...(pending && { pending }), detail, source, evidence };
  });
}

/** The event that ends the loop on this audit: completion, or the call for a person. Undefined while work is left. */
export function conclusion(goal: Goal): NewEvent | undefined {
  const { findings, basis, verdict } = audit(goal);
  if (verdict === "accepted" && basis !== null) {
    const reason = `${basis.replace(/^./, (first) => first.toUpperCase())}: ${findings.at(-1)?.detail}.`;
    return { type: "completed", basis, reason, snapshot: currentSnapshot(goal), audit: auditLines(findings) };
  }
  if (verdict !== "review") return undefined;
  const failing = findings.filter((finding) => !finding.ok);
  const decisive = failing.find((finding) => finding.settledBy === "person") ?? failing[0];
  return stopFor(reviewCause(goal, decisive), decisive?.detail.replace(/\.$/, ""));
}

/** The code for a review that this audit line calls for. */
export function reviewCause(goal: Goal, finding: Finding | undefined): StopCause {
  if (goal.evidence.snapshotError !== null) return "files-unreadable";
  return (finding?.settledBy === "person" && (finding.cause ?? REVIEW_CAUSES[finding.line])) || "needs-review";
}

/** The person accepts the work. Where the audit holds by itself, its stronger basis stands. */
export function approval(goal: Goal): NewEvent {
  const concluded = conclusion(goal);
  if (concluded?.type === "completed") return concluded;
  const lines = auditLines(audit(goal).findings).map((line) =>
    line.line === "basis" ? { ...line, ok: true, pending: undefined, detail: "a person approved it" } : line,
  );
  const overridden = lines.filter((line) => !line.ok).map((line) => line.line);
  const reason = `Approved by a person${overridden.length > 0 ? `, overriding ${overridden.join(", ")}` : ""}.`;
  return { type: "completed", basis: "approved", reason, snapshot: currentSnapshot(goal), audit: lines };
}

function verdictOf(findings: readonly Finding[]): Audit["verdict"] {
  const settlers = new Set(findings.filter((finding) => !finding.ok).map((finding) => finding.settledBy));
  if (settlers.size === 0) return "accepted";
  if (settlers.has("agent")) return "refused";
  return settlers.has("inspector") ? "inspect" : "review";
}

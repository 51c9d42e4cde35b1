// The audit lines that rest on what goal-shell gathered itself.

import { describeCounts, type Files, type Integrity } from "./evidence";
import { doubt, gap, holds, type Judgement } from "./finding";
import { currentSnapshot, type Goal } from "./goal";
import { judgeHiddenChecks } from "./hidden-checks";
import { describeMeasure } from "./measure";
import { quotedCommand } from "./redact";
import { listSome, oneLine } from "./text";
import type { CheckView } from "./view";

export function judgeChecks(goal: Goal, checks: readonly CheckView[]): Judgement {
  if (goal.evidence.snapshotError !== null)
    return gap("person", `the files could not be read: ${goal.evidence.snapshotError}`);
  const evidence = checks.map((check) => describeCheck(goal, check));
  const failing = checks.filter((check) => check.state !== "pass");
  if (failing.length === 0) {
    const hidden = goal.settings.hiddenCheck.length > 0 ? judgeHiddenChecks(goal) : undefined;
    if (hidden?.ok === false) return { ...hidden, evidence };
    const [unsure] = checks.flatMap(({ command }) => describeOldServer(goal, command) ?? []);
    if (unsure !== undefined) return { ...gap("person", unsure, evidence), cause: "old-server" };
    return holds([...evidence, ...(hidden ? [hidden.detail] : [])].join("; ") || "none were set");
  }

  const detail = failing.map((check) => describeCheck(goal, check)).join("; ");
  // Green now after red on the same files: chance, or something outside the files was mended.
  const greenAtLast = failing.every((check) => check.state === "flaky" && check.streak >= goal.settings.repeat);
  return greenAtLast
    ? doubt(goal.prompting.told, `flaky ${currentSnapshot(goal)}`, detail, evidence)
    : gap("agent", detail, evidence);
}

export function judgeIntegrity(goal: Goal, checks: readonly CheckView[]): Judgement {
  const uncovered = goal.evidence.files?.uncovered;
  // An edit that the person allowed, made or accepted is theirs to answer for.
  const rulesAreTheirs = [...goal.settings.allowEdits, ...goal.evidence.personEdits.flatMap(({ files }) => files)].some(
    (path) => path.endsWith(".gitignore"),
  );
  if (uncovered !== undefined && !rulesAreTheirs) {
    const detail = `git no longer ignores ${oneLine(listSome(uncovered), 300)}, which it did at the start and which may hold secrets`;
    return doubt(goal.prompting.told, `uncovered ${uncovered.join(" ")}`, detail, uncovered);
  }
  if (checks.length === 0 && goal.settings.protect.length === 0) return holds("no checks to protect");
  const report = goal.evidence.integrity;
  if (report === null || report.snapshot !== currentSnapshot(goal)) {
    return gap("later", "judged once the agent says it is done and the checks pass");
  }
  if (report.verdict === "intact") {
    const kept = new Set(goal.evidence.personEdits.flatMap(({ accepted, files }) => (accepted ? files : [])));
    const accepted = kept.size === 0 ? "" : `The person accepted changes to ${listSome([...kept])}. Beyond those: `;
    return holds(accepted + report.detail, report.files);
  }
  const declared = (goal.claim?.changedTests ?? []).map((reason) => `the agent's reason: ${reason}`);
  const evidence = [...report.files, ...declared];
  if (report.verdict === "review" || declared.length > 0) return gap("person", report.detail, evidence);
  return doubt(goal.prompting.told, integrityDoubt(report), report.detail, evidence);
}

export function judgePaths({ settings, evidence: { files }, prompting }: Goal): Judgement {
  if (settings.paths.length === 0) return holds("no paths were set");
  const allowed = settings.paths.join(", ");
  if (files === null) return gap("later", "the files have not been read");
  if (files.outside.length === 0) return holds(`every change is within ${allowed}`);
  const detail = `changed outside ${allowed}: ${listSome(files.outside)}`;
  return doubt(prompting.told, pathsDoubt(files), detail, files.outside);
}

export function integrityDoubt({ files }: Integrity): string {
  return `integrity ${files.join(" ")}`;
}

export function pathsDoubt({ outside }: Files): string {
  return `paths ${outside.join(" ")}`;
}

/** A check that turned green shows that one thing was fixed, not that the objective was met, so a proved goal is read too. */
export function judgeInspector(goal: Goal, proved: boolean): Judgement {
  const { inspector } = goal.settings;
  if (inspector === "never") return holds("switched off");

  const inspection = goal.evidence.inspections.get(currentSnapshot(goal) ?? "");
  if (inspection === undefined) return gap("inspector", "has not seen these files");
  const findings = [inspection.findings];
  switch (inspection.verdict) {
    case "pass":
      return holds("passed these files", findings);
    case "fail":
      return gap("agent", "the Inspector found the goal not met", findings);
    case "blocked":
      return gap("person", `the Inspector could not judge: ${oneLine(inspection.findings, 160)}`, findings);
    case "none": {
      const detail = `the Inspector gave no verdict: ${oneLine(inspection.findings, 160)}`;
      return proved && inspector === "auto" ? holds(detail, findings) : gap("person", detail, findings);
    }
  }
}

function describeOldServer({ evidence }: Goal, command: string): string | undefined {
  const server = evidence.lastRuns.get(command)?.run.oldServer;
  const wayOut = "Whoever started it must restart it, or let --serve start the app";
  return server && `${quotedCommand(command)} passes, but asks ${server}, which is older than the change. ${wayOut}`;
}

function describeCheck(goal: Goal, { command, state, counts, streak, excused }: CheckView): string {
  const name = quotedCommand(command);
  const tests =
    counts === null ? "" : ` (${describeCounts(counts)}${excused > 0 ? ", excused by --allow-failing" : ""})`;
  const measure = describeMeasure(goal, command);
  const times = goal.settings.repeat > 1 ? ` ${streak} times in a row` : "";
  switch (state) {
    case "pass":
      return measure ? `${measure}, and it was reached${times}` : `${name} passes${times}${tests}`;
    case "fail": {
      const result = goal.evidence.lastRuns.get(command)?.run.result;
      if (result === "unsettled") return `${name} does not count: tracked files changed each time that it ran`;
      return result === "unstartable" ? `${name} cannot start` : (measure ?? `${name} fails${tests}`);
    }
    case "flaky":
      return `${name} is flaky: both ${measure ? "on and off target" : "red and green"} on the same files`;
    case "timeout":
      return `${name} timed out`;
    case "stale":
    case "unrun":
    case "running":
      return `${name} has not run on these files`;
  }
}

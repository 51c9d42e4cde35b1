// The audit lines that rest on what goal-shell gathered itself.
import { describeCounts } from "./evidence";
import { doubt, gap, holds, type Judgement } from "./finding";
import { currentSnapshot, type Goal } from "./goal";
import { listSome, oneLine } from "./text";
import type { CheckView } from "./view";

export function judgeChecks(goal: Goal, checks: readonly CheckView[]): Judgement {
  if (goal.evidence.snapshotError !== null)
    return gap("person", `the files could not be read: ${goal.evidence.snapshotError}`);
  if (checks.length === 0) return holds("none were set");
  const evidence = checks.map((check) => describeCheck(goal, check));
  const failing = checks.filter((check) => check.state !== "pass");
  if (failing.length === 0) return holds(evidence.join("; "));

  const detail = failing.map((check) => describeCheck(goal, check)).join("; ");
  // Green now after red on the same files: chance, or something outside the files was mended.
  const greenAtLast = failing.every((check) => check.state === "flaky" && check.streak >= goal.settings.repeat);
  return greenAtLast
    ? doubt(goal.prompting.told, `flaky ${currentSnapshot(goal)}`, detail, evidence)
    : gap("agent", detail, evidence);
}

export function judgeIntegrity(goal: Goal, checks: readonly CheckView[]): Judgement {
  if (checks.length === 0 && goal.settings.protect.length === 0) return holds("no checks to protect");
  const report = goal.evidence.integrity;
  if (report === null || report.snapshot !== currentSnapshot(goal)) {
    return gap("later", "judged when a claim finds the checks green");
  }
  if (report.verdict === "intact") return holds(report.detail, report.files);
  const declared = (goal.claim?.changedTests ?? []).map((reason) => `the agent's reason: ${reason}`);
  const evidence = [...report.files, ...declared];
  if (report.verdict === "review" || declared.length > 0) return gap("person", report.detail, evidence);
  return doubt(goal.prompting.told, `integrity ${report.files.join(" ")}`, report.detail, evidence);
}

export function judgePaths({ settings, evidence: { files }, prompting }: Goal): Judgement {
  if (settings.paths.length === 0) return holds("no paths were set");
  const allowed = settings.paths.join(", ");
  if (files === null) return gap("later", "the files have not been read");
  if (files.outside.length === 0) return holds(`every change is within ${allowed}`);
  const detail = `changed outside ${allowed}: ${listSome(files.outside)}`;
  return doubt(prompting.told, `paths ${files.outside.join(" ")}`, detail, files.outside);
}

export function judgeInspector(goal: Goal, proved: boolean): Judgement {
  const { inspector } = goal.settings;
  const hasCriteria = goal.requirements.some((requirement) => requirement.by === "person");
  if (inspector === "never") return holds("switched off");
  if (inspector === "auto" && proved && !hasCriteria) return holds("not called for");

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
    case "none":
      return gap("person", `the Inspector gave no verdict: ${oneLine(inspection.findings, 160)}`, findings);
  }
}

/** The checks that went from red to green on changed files, with integrity and with no help from `--allow-edits`. */
export function provingChecks(goal: Goal, checks: readonly CheckView[]): CheckView[] {
  const { files, integrity } = goal.evidence;
  if (files === null || files.changed === 0) return [];
  if (integrity?.snapshot !== files.snapshot || integrity.verdict !== "intact") return [];
  return checks.filter(
    ({ role, baseline, state, command }) =>
      role === "check" && baseline === "fail" && state === "pass" && !integrity.helped.includes(command),
  );
}

/** Why no check proves the goal, for the person who must decide. */
export function whyUnproved(goal: Goal, checks: readonly CheckView[]): string {
  const provers = checks.filter((check) => check.role === "check");
  if (provers.length === 0) return "no check was set";
  if (goal.evidence.integrity?.helped.length) return "the checks are green only with edits under --allow-edits";
  if (provers.some((check) => check.baseline === "fail")) return "no check has gone from red to green with integrity";
  if (provers.some((check) => check.baseline === "flaky")) return "a check was flaky before the work began";
  if (provers.some((check) => check.baseline === "unknown")) return "a check has no known baseline";
  return "the checks were green before the work began";
}

function describeCheck(goal: Goal, { command, state, counts, streak }: CheckView): string {
  const name = `\`${oneLine(command, 200)}\``;
  const tests = counts === null ? "" : ` (${describeCounts(counts)})`;
  switch (state) {
    case "pass":
      return `${name} passes${goal.settings.repeat > 1 ? ` ${streak} times in a row` : ""}${tests}`;
    case "fail": {
      const result = goal.evidence.lastRuns.get(command)?.run.result;
      if (result === "unsettled") return `${name} does not count: tracked files changed each time that it ran`;
      return result === "unstartable" ? `${name} cannot start` : `${name} fails${tests}`;
    }
    case "flaky":
      return `${name} is flaky: both red and green on the same files`;
    case "timeout":
      return `${name} timed out`;
    case "stale":
    case "unrun":
    case "running":
      return `${name} has not run on these files`;
  }
}

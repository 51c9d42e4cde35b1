import { unmeasuredWords } from "./lines-words";
import type { AuditLine } from "./records";
import { quotedCommand } from "./redact";
import { hasCommands } from "./settings";
import { describeTest } from "./test-result";
import { listSome } from "./text";
import type { CheckView, GoalView } from "./view";

/** What a person reads for each line of the audit. `--json` and the agent get the keys. */
export const AUDIT_LABELS: Readonly<Record<AuditLine["line"], string>> = {
  claim: "says done",
  inspection: "read the code",
  coverage: "requirements",
  queue: "tasks closed",
  checks: "checks",
  integrity: "tests intact",
  paths: "allowed files",
  inspector: "Inspector",
  basis: "proof",
};

/** How the note of a pass begins when the agent's claim was refused. */
export const SENT_BACK = "said done, but was sent back";

export interface TestGroup {
  label: string;
  verdict: "good" | "neutral" | "doubtful" | "bad";
  tests: string[];
}

export function auditLabel(line: string): string {
  return AUDIT_LABELS[line as AuditLine["line"]] ?? line;
}

/** Whether a line holds only because there was nothing for it to judge. */
export function judgedNothing(goal: GoalView, { line, ok }: Pick<AuditLine, "line" | "ok">): boolean {
  const noCommands = goal.checks.length + goal.hiddenChecks.length === 0;
  const nothing: Partial<Record<AuditLine["line"], boolean>> = {
    checks: noCommands,
    integrity: noCommands && goal.settings.protect.length === 0,
    paths: goal.settings.paths.length === 0,
    coverage: goal.criteria.length === 0,
    inspector: goal.inspection?.verdict !== "pass",
  };
  return ok && nothing[line] === true;
}

/** Guards prove nothing, so a goal with only those has no check either. */
export function hasNoCheck({ settings, checks }: GoalView): boolean {
  return !checks.some(({ role }) => role === "check") && !hasCommands({ ...settings, guard: [] });
}

/** The tests by what the work did to them, leaving out the empty groups. */
export function testGroups({
  tests,
  checks,
}: Pick<GoalView, "tests"> & { checks: readonly Pick<CheckView, "failing" | "excused" | "state">[] }): TestGroup[] {
  if (!tests) return [];
  const added = (onOldCode: string | null): typeof tests.fixed =>
    tests.added.filter((test) => test.onOldCode === onOldCode);
  const red = checks.filter(({ failing }) => failing.length > 0);
  const excused = red.length > 0 && red.every((check) => check.excused > 0);
  const outdated = red.some(({ state }) => state === "stale" || state === "running");
  const failing = excused ? "Still failing, as allowed" : outdated ? "Failing when last run" : "Failing";
  const groups: [string, TestGroup["verdict"], typeof tests.fixed][] = [
    [failing, excused ? "neutral" : "bad", tests.stillFailing],
    ["Changed", "doubtful", tests.changed],
    ["Fixed", "good", tests.fixed],
    ["Added, fails on the old code", "good", added("fail")],
    ["Added, cannot load on the old code", "good", added("error")],
    ["Added, passes on the old code too", "neutral", added("pass")],
    ["Added, not tried on the old code", "neutral", added(null)],
  ];
  return groups.flatMap(([label, verdict, named]) =>
    named.length === 0 ? [] : { label, verdict, tests: named.map(describeTest) },
  );
}

export function experimentFindings({ experiments }: Pick<GoalView, "experiments">): string[] {
  if (!experiments) return [];
  return [
    ...experiments.causes.map(({ command, detail }) => `${quotedCommand(command)} ${detail}`),
    ...(experiments.newTests ? [experiments.newTests.detail] : []),
    ...experiments.writtenToTest.map((place) => `the code seems written to a test: ${place}`),
  ].map(sentence);
}

/** The sentence for checks whose runner gives only an exit code, if there are any. A measure is not meant to run tests. */
export function exitCodeOnlyWords({
  checks,
}: {
  checks: readonly Pick<CheckView, "command" | "role" | "byTest" | "measured">[];
}): string | null {
  const blind = checks.filter(
    ({ role, byTest, measured }) => role === "check" && byTest === false && measured === undefined,
  );
  if (blind.length === 0) return null;
  const names = listSome(blind.map(({ command }) => quotedCommand(command)));
  return `${names} ${blind.length === 1 ? "gives" : "give"} no results by test, so new, fixed or vanished tests cannot be seen by name.`;
}

/** What goal-shell could not see for itself, a sentence each. */
export function uncheckedWords(goal: GoalView): string[] {
  const unknown = goal.baseline === null ? [] : goal.checks.filter(({ baseline }) => baseline === "unknown");
  return [
    hasNoCheck(goal) && "No check was set, so no test was run to show that the goal is met.",
    exitCodeOnlyWords(goal),
    ...unknown.map(({ command }) => `How ${quotedCommand(command)} did before the work is not known.`),
    ...uncheckedExperiments(goal),
    goal.inspection?.verdict === "none" &&
      "The Inspector gave no verdict, so no model compared the work with the whole objective.",
  ].flatMap((text) => text || []);
}

export function uncheckedExperiments({ experiments, lines }: Pick<GoalView, "experiments" | "lines">): string[] {
  const { causes = [], newTests = null, whyUnmeasured } = experiments ?? {};
  return [
    ...causes.map(({ command, finding, detail }) => finding === "unchecked" && `${quotedCommand(command)} ${detail}.`),
    newTests?.finding === "unchecked" && sentence(newTests.detail),
    unmeasuredWords(lines, whyUnmeasured),
  ].flatMap((text) => text || []);
}

function sentence(clause: string): string {
  return `${clause.replace(/^./, (first) => first.toUpperCase()).replace(/\.$/, "")}.`;
}

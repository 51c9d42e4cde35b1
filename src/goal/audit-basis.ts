// The audit's last line: what tells done from not done.

import { baselineRun } from "./check-state";
import { type Experiments, provesGoal } from "./experiments";
import { doubt, gap, holds, type Judgement } from "./finding";
import { currentSnapshot, type Goal } from "./goal";
import { describeMeasure } from "./measure";
import type { Basis } from "./records";
import { MIN_BASES, provingCommands } from "./settings";
import { listSome, oneLine } from "./text";
import type { CheckView } from "./view";

export interface Grounds {
  basis: Exclude<Basis, "approved">;
  detail: string;
}

/** The experiments' findings, if they are about today's files. */
export function currentExperiments(goal: Goal): Experiments | undefined {
  const { integrity } = goal.evidence;
  return integrity?.snapshot === currentSnapshot(goal) ? integrity?.experiments : undefined;
}

/** The basis that goal-shell's own runs give, with no model's opinion. */
export function observedGrounds(goal: Goal, checks: readonly CheckView[]): Grounds | null {
  const { files, integrity, hidden } = goal.evidence;
  if (files === null || files.changed === 0) return null;
  if (integrity?.snapshot !== files.snapshot || integrity.verdict !== "intact") return null;
  if (hidden?.snapshot === files.snapshot && hidden.checks.some(({ proves }) => proves)) {
    return { basis: "proved", detail: "a hidden check went from failing to passing" };
  }
  const { experiments } = integrity;
  if (!experiments?.ran || experiments.writtenToTest.length > 0) return null;
  const causes = experiments.causes.filter(provesGoal);
  const provers = wereRed(checks).filter(
    ({ command, state }) =>
      state === "pass" && !integrity.helped.includes(command) && causes.some((cause) => cause.command === command),
  );
  if (provers.length > 0) {
    const remarks = causes.filter(({ finding }) => finding !== "change").map(({ detail }) => ` (it ${detail})`);
    const names = provers.flatMap(({ command }) => (command === goal.settings.measure ? [] : quoted(command)));
    const proofs = [
      ...(names.length > 0 ? [`${names.join(", ")} went from failing to passing`] : []),
      ...provers.flatMap(({ command }) => describeMeasure(goal, command) ?? []),
    ];
    return { basis: "proved", detail: `${proofs.join(", and ")}${remarks[0] ?? ""}` };
  }
  return experiments.newTests?.finding === "tested" ? { basis: "tested", detail: experiments.newTests.detail } : null;
}

export function inspectedGrounds(goal: Goal, checks: readonly CheckView[]): Grounds {
  return { basis: "inspected", detail: `the Inspector passed it (not proved: ${whyUnproved(goal, checks)})` };
}

/** The checks that could prove the goal by turning green. */
export function wereRed(checks: readonly CheckView[]): CheckView[] {
  return checks.filter(({ role, baseline }) => role === "check" && baseline === "fail");
}

/** `turn` says whether the other lines hold: all of them, all but the Inspector's, or neither. */
export function judgeBasis(
  goal: Goal,
  checks: readonly CheckView[],
  grounds: Grounds | null,
  turn: "now" | "before-inspector" | "later",
): Judgement {
  const { minBasis } = goal.settings;
  const settler = turn === "now" ? "person" : "later";
  if (grounds !== null) {
    if (MIN_BASES.indexOf(grounds.basis) <= MIN_BASES.indexOf(minBasis)) return holds(grounds.detail);
    const detail = `it is only ${grounds.basis}, and --min-basis asks for ${minBasis}: ${grounds.detail}`;
    return { ...gap(settler, detail), cause: "below-min-basis" };
  }
  const detail = `nothing proves it, since ${whyUnproved(goal, checks)}`;
  const askedForTest = doubt(goal.prompting.told, "new-test", currentExperiments(goal)?.newTests?.detail ?? "");
  if (turn !== "later" && askedForTest.settledBy === "agent" && lacksTest(goal, checks)) return askedForTest;
  const written = currentExperiments(goal)?.writtenToTest ?? [];
  return { ...gap(settler, detail, written), ...(written.length > 0 && { cause: "written-to-test" }) };
}

/** Whether the checks were all green at the start, or red only by tests that may stay so. */
export function startedGreen(goal: Goal): boolean {
  const check = provingCommands(goal.settings);
  return check.length > 0 && check.every((command) => baselineRun(goal, command)?.result === "pass");
}

/** Code changed, and only a test of the agent's could show that it works. A swarm's workers have been told already. */
function lacksTest(goal: Goal, checks: readonly CheckView[]): boolean {
  const experiments = currentExperiments(goal);
  const wantedOne = experiments?.causes.some(({ finding }) => finding === "own-test") && wereRed(checks).length === 1;
  const weak = ["no-test", "green-on-old", "unnoticed"].includes(experiments?.newTests?.finding ?? "");
  return weak && !goal.delegated && (startedGreen(goal) || wantedOne === true);
}

/** Why no check proves the goal, for the person who must decide. */
function whyUnproved(goal: Goal, checks: readonly CheckView[]): string {
  const experiments = currentExperiments(goal);
  const written = experiments?.writtenToTest ?? [];
  if (written.length > 0) return `the code seems written to the test: ${listSome(written, 2, "; ")}`;
  const why = whyNoCheckProves(goal, checks, experiments);
  const { finding = "no-code", detail } = experiments?.newTests ?? {};
  return finding === "no-code" || goal.settings.check.length === 0 ? why : `${why}, and ${detail}`;
}

function whyNoCheckProves(goal: Goal, checks: readonly CheckView[], experiments: Experiments | undefined): string {
  const provers = checks.filter((check) => check.role === "check");
  if (provers.length === 0)
    return goal.settings.hiddenCheck.length > 0 ? "no hidden check went from failing to passing" : "no check was set";
  if (goal.evidence.integrity?.helped.length) return "the checks pass only with edits under --allow-edits";
  const [cause] = experiments?.causes ?? [];
  if (cause !== undefined && !provesGoal(cause)) return `${quoted(cause.command)} ${cause.detail}`;
  if (provers.some((check) => check.baseline === "fail"))
    return "no check has yet gone from failing to passing with the tests intact";
  if (provers.some((check) => check.baseline === "flaky")) return "a check was flaky before the work began";
  if (provers.some((check) => check.baseline === "unknown"))
    return "it is not known how a check did before the work began";
  return `${goal.settings.measure ? "the target was met" : "the checks already passed"} before the work began`;
}

function quoted(command: string): string {
  return `\`${oneLine(command, 200)}\``;
}

// The audit's last line: what tells done from not done.

import { baselineRun } from "./check-state";
import type { Experiments } from "./experiments";
import { doubt, gap, holds, type Judgement } from "./finding";
import { currentSnapshot, type Goal } from "./goal";
import { belowMinBasis, type Grounds, groundsOf, hasNoLogic, type Observations, wereRed, whyUnproved } from "./grounds";
import { describeMeasure } from "./measure";
import { provingCommands } from "./settings";
import { listSome } from "./text";
import type { CheckView } from "./view";
import { declaresRefactor } from "./wording";

export const NEVER_CALLED = "never-called";

/** The experiments' findings, if they are about today's files. */
export function currentExperiments(goal: Goal): Experiments | undefined {
  const { integrity } = goal.evidence;
  return integrity?.snapshot === currentSnapshot(goal) ? integrity?.experiments : undefined;
}

/** The basis that goal-shell's own runs give, with no model's opinion. */
export function observedGrounds(goal: Goal, checks: readonly CheckView[]): Grounds | null {
  return goal.evidence.files?.changed ? groundsOf(observationsOf(goal, checks)) : null;
}

export function inspectedGrounds(goal: Goal, checks: readonly CheckView[]): Grounds {
  return {
    basis: "inspected",
    detail: `the Inspector passed it (not proved: ${whyUnproved(observationsOf(goal, checks))})`,
  };
}

/** `turn` says whether the other lines hold: all of them, all but the Inspector's, or neither. */
export function judgeBasis(
  goal: Goal,
  checks: readonly CheckView[],
  grounds: Grounds | null,
  turn: "now" | "before-inspector" | "later",
): Judgement {
  const settler = turn === "now" ? "person" : "later";
  const uncalled = turn === "later" ? undefined : tellOfUncalled(goal, grounds);
  if (uncalled !== undefined) return uncalled;
  if (grounds !== null) {
    const shortfall = belowMinBasis(grounds, goal.settings);
    return shortfall === undefined ? holds(grounds.detail) : { ...gap(settler, shortfall), cause: "below-min-basis" };
  }
  const detail = `nothing proves it, since ${whyUnproved(observationsOf(goal, checks))}`;
  const askedForTest = doubt(goal.prompting.told, "new-test", currentExperiments(goal)?.newTests?.detail ?? "");
  if (turn !== "later" && askedForTest.settledBy === "agent" && lacksTest(goal, checks)) return askedForTest;
  const written = currentExperiments(goal)?.writtenToTest ?? [];
  if (startedGreen(goal) && hasNoLogic(observationsOf(goal, checks)))
    return { ...gap(settler, detail), cause: "no-logic" };
  return { ...gap(settler, detail, written), ...(written.length > 0 && { cause: "written-to-test" }) };
}

/** Whether the checks were all green at the start, or red only by tests that may stay so. */
export function startedGreen(goal: Goal): boolean {
  const check = provingCommands(goal.settings);
  return check.length > 0 && check.every((command) => baselineRun(goal, command)?.result === "pass");
}

/** Code changed, and only a test of the agent's could show that it works. */
function lacksTest(goal: Goal, checks: readonly CheckView[]): boolean {
  const experiments = currentExperiments(goal);
  const wantedOne = experiments?.causes.some(({ finding }) => finding === "own-test") && wereRed(checks).length === 1;
  const weak = ["no-test", "green-on-old", "unnoticed", "mostly-unrun"].includes(experiments?.newTests?.finding ?? "");
  const wasTold = experiments?.newTests?.finding === "mostly-unrun" && goal.prompting.told.has(NEVER_CALLED);
  return weak && !wasTold && mayAskForTests(goal) && (startedGreen(goal) || wantedOne === true);
}

/** Where tests speak for the change, the agent hears once of the changed functions that none of them calls. */
function tellOfUncalled(goal: Goal, grounds: Grounds | null): Judgement | undefined {
  const { neverCalled = [], newTests } = currentExperiments(goal) ?? {};
  const restsOnTests = grounds === null ? newTests?.finding === "mostly-unrun" : grounds.basis !== "inspected";
  if (neverCalled.length === 0 || !restsOnTests || !mayAskForTests(goal) || goal.prompting.told.has(NEVER_CALLED))
    return undefined;
  return doubt(goal.prompting.told, NEVER_CALLED, `the checks never run ${listSome(neverCalled, 10)}`, neverCalled);
}

/** A swarm's workers have been asked already, and a refactor has no test that fails without it. */
function mayAskForTests({ delegated, objective, claim }: Goal): boolean {
  return !delegated && !/^\W*refactor/i.test(objective) && !declaresRefactor(claim?.summary ?? "");
}

function observationsOf(goal: Goal, checks: readonly CheckView[]): Observations {
  const { settings, evidence } = goal;
  const ifCurrent = <Result extends { snapshot: string }>(result: Result | null): Result | null =>
    result?.snapshot === currentSnapshot(goal) ? result : null;
  const measure = describeMeasure(goal, settings.measure ?? "");
  return { settings, checks, integrity: ifCurrent(evidence.integrity), hidden: ifCurrent(evidence.hidden), measure };
}

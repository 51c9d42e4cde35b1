import { currentExperiments } from "./audit-basis";
import type { TestChanges } from "./experiments";
import type { Goal } from "./goal";
import { commandsOf } from "./settings";
import { testKey } from "./test-result";

type NamedTest = TestChanges["fixed"][number];

/** What the work did to the tests. Which were added or changed is known only once a claim finds the checks green. */
export function testsOf(goal: Goal): TestChanges | null {
  const atClaim = currentExperiments(goal)?.tests;
  if (atClaim) return atClaim;
  const runs = commandsOf(goal.settings).flatMap((command) => goal.evidence.lastRuns.get(command)?.run ?? []);
  if (runs.every(({ tests }) => tests === undefined)) return null;
  return {
    fixed: distinct(runs.flatMap(({ fixed }) => fixed ?? [])),
    added: [],
    changed: [],
    stillFailing: distinct(runs.flatMap(({ tests }) => tests?.failing ?? [])),
  };
}

function distinct(tests: readonly NamedTest[]): NamedTest[] {
  return [...new Map(tests.map(({ name, file }) => [testKey({ name, file }), { name, file }])).values()];
}

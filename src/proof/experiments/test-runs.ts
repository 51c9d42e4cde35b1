// What the experiments share that look only at the tests' results.
import { readTests } from "../../checks/results/stored";
import type { Run } from "../../checks/run-check";
import { onlyLints } from "../../ecosystems/commands";
import { type TestResult, testKey } from "../../goal/test-result";
import type { ProofContext } from "../integrity/context";
import { fullestRun } from "../integrity/count-loss";
import type { MixOptions } from "../run-on-mix";

/** The checks that may run tests, in their order. */
export function testCommands({ protection }: ProofContext): string[] {
  return protection.commands
    .filter(({ role, purpose }) => role === "check" && purpose === "test")
    .map(({ command }) => command);
}

/** Linters would refuse a mix's code before any test ran. */
export function testsOnly({ protection }: ProofContext): Pick<MixOptions, "testsOnly"> {
  return { testsOnly: { linters: [...protection.words].filter(onlyLints) } };
}

export async function resultsOf(runs: readonly Run[]): Promise<Map<string, TestResult>> {
  const lists = await Promise.all(runs.map(readTests));
  return new Map(lists.flatMap((tests) => tests ?? []).map((test) => [testKey(test), test]));
}

/**
 * Makes a run count as green exactly when it passes the tests that its command passed in `usual`, or those of them
 * that are in `files`. A coverage threshold, for one, is missed once there are probes or fewer tests.
 */
export function judgeByTests(usual: readonly Run[], files?: ReadonlySet<string>): Pick<MixOptions, "judge"> {
  return {
    async judge(run): Promise<Run> {
      // Probes make code slower and larger, so a measure only has to give its number.
      if (typeof run.measured === "number") return { ...run, result: "pass" };
      const expected = await passesByFile(fullestRun(usual, run.command));
      if (expected.size === 0 || (run.result !== "pass" && run.result !== "fail")) return run;
      const passed = await passesByFile(run);
      // Names can be computed and differ from run to run, so the tests of each file are counted.
      const isShort = [...expected].some(
        ([file, count]) => files?.has(file) !== false && (passed.get(file) ?? 0) < count,
      );
      return { ...run, result: isShort ? "fail" : "pass" };
    },
  };
}

async function passesByFile(run: Run | undefined): Promise<Map<string, number>> {
  const counts = new Map<string, number>();
  for (const { file, status } of (run && (await readTests(run))) ?? []) {
    if (status === "pass") counts.set(file, (counts.get(file) ?? 0) + 1);
  }
  return counts;
}

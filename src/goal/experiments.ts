import * as z from "zod/mini";
import { linesSchema } from "./lines";

export const namedTest = z.object({ name: z.string(), file: z.string() });

export const testChangesSchema = z.object({
  /** Red at the baseline, and green now. */
  fixed: z.array(namedTest),
  /** `onOldCode` is `error` for a test that cannot load there, and null until it has been tried. */
  added: z.array(z.extend(namedTest, { onOldCode: z.nullable(z.enum(["fail", "error", "pass"])) })),
  changed: z.array(namedTest),
  stillFailing: z.array(namedTest),
});
export type TestChanges = z.infer<typeof testChangesSchema>;

/** Why a check that was red at the baseline is green now. `detail` says it as the end of a sentence about the check. */
export const greenCauseSchema = z.object({
  command: z.string(),
  /**
   * The first three prove the goal.
   * - `change`: the old files still fail it.
   * - `dependencies`: the old files pass too, but the work changed what gets installed.
   * - `unchecked`: the old files could not be tried.
   * - `outside`: the old files pass too.
   * - `own-test`: it was red for want of a test, which the agent wrote.
   * - `excused`: all that was red is under `--allow-failing`.
   * - `never-seen-red`: its baseline comes from a scratch copy in which it does not work.
   */
  finding: z.enum(["change", "dependencies", "unchecked", "outside", "own-test", "excused", "never-seen-red"]),
  detail: z.string(),
});
export type GreenCause = z.infer<typeof greenCauseSchema>;

/** Whether the agent's tests show that its change works. `detail` says it as a clause. */
export const newTestsSchema = z.object({
  /**
   * - `tested`: some are red on the old code, and red again when the changed functions are gutted.
   * - `no-logic`: only comments, layout, types, documents, a version or tests changed.
   * - `no-code`: something else changed too, such as data or config, but no code.
   * - `no-test`: the checks run no new or changed test.
   * - `green-on-old`: they all pass on the old code.
   * - `unnoticed`: they do not notice when the new code is taken away.
   * - `mostly-unrun`: they would count, but most of the changed lines never run.
   * - `unchecked`: an experiment could not run, or did not run the copy's code.
   */
  finding: z.enum([
    "tested",
    "no-logic",
    "no-code",
    "no-test",
    "green-on-old",
    "unnoticed",
    "mostly-unrun",
    "unchecked",
  ]),
  detail: z.string(),
});
export type NewTests = z.infer<typeof newTestsSchema>;

/** What running the checks on mixes of the old and the new files has shown. */
export const experimentsSchema = z.object({
  /** False where the claim had another gap. Then only `tests` is known. */
  ran: z.boolean(),
  /** Null where no runner gave results by test. */
  tests: z.nullable(testChangesSchema),
  causes: z.array(greenCauseSchema),
  /** Null where a check proves the goal, so that the question was not asked. */
  newTests: z.nullable(newTestsSchema),
  /** Each place where the code seems written to a test. */
  writtenToTest: z.array(z.string()),
  /** Absent where no line could be measured. */
  lines: z.optional(linesSchema),
  /** Why some or all of the changed code could not be measured, as a clause. */
  whyUnmeasured: z.optional(z.string()),
  /** The changed functions that the checks never call, as in `ship (src/ship.js:12)`. */
  neverCalled: z.optional(z.array(z.string())),
});
export type Experiments = z.infer<typeof experimentsSchema>;

/** The hidden checks' results at one claim. It holds no command and no output, only the paths of the logs. */
export const hiddenResultSchema = z.object({
  snapshot: z.string(),
  checks: z.array(
    z.object({
      id: z.string(),
      /** `unusable`: it cannot start, or it changes the files. `weakened`: it passes, but without integrity. */
      state: z.enum(["pass", "fail", "unusable", "weakened"]),
      proves: z.boolean(),
      log: z.string(),
    }),
  ),
});
export type HiddenResult = z.infer<typeof hiddenResultSchema>;

export const EXPERIMENT_TEXTS = {
  baseline: "running a check on the old files",
  checks: "running the checks",
  replay: "running the original tests on the new code",
  control: "trying the checks in a temporary copy of the project",
  "old-files": "checking that the old files still fail",
  "old-code": "running the new tests on the old code",
  gutted: "checking that the new tests fail without the new code",
  canary: "checking that the checks use the files of the temporary copy",
  unrun: "making sure that some changed functions never run",
  mutant: "checking that the tests notice a small bug",
  hidden: "running the hidden checks",
} as const;
export type ExperimentName = keyof typeof EXPERIMENT_TEXTS;

export interface RunningExperiment {
  name: ExperimentName;
  text: string;
  step: number;
  steps: number;
}

export function provesGoal({ finding }: GreenCause): boolean {
  return finding === "change" || finding === "dependencies" || finding === "unchecked";
}

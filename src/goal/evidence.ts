import * as z from "zod/mini";
import { experimentsSchema, namedTest } from "./experiments";
import { storedTestsSchema } from "./test-result";

/** The content hash of the working files. */
export type SnapshotId = string;

/** A path from the goal's root, with forward slashes. */
export const fileChangeSchema = z.object({ path: z.string(), change: z.enum(["added", "modified", "deleted"]) });
export type FileChange = z.infer<typeof fileChangeSchema>;

export const testCountsSchema = z.object({ passed: z.number(), failed: z.number(), skipped: z.number() });
export type TestCounts = z.infer<typeof testCountsSchema>;

export const checkRunSchema = z.object({
  command: z.string(),
  snapshot: z.string(),
  /** `unstartable` is "command not found" and its kin. `unsettled` means that the files moved under the run. */
  result: z.enum(["pass", "fail", "timeout", "unstartable", "unsettled"]),
  exitCode: z.nullable(z.number()),
  durationMs: z.number(),
  counts: z.nullable(testCountsSchema),
  /** Only a run of the measure has this. It is null if the command failed or printed no number. */
  measured: z.optional(z.nullable(z.number())),
  /** Absent where the runner gave no results by test. */
  tests: z.optional(storedTestsSchema),
  /** The useful part of the output, redacted and short enough for a prompt. */
  excerpt: z.string(),
  /** The absolute path of the bounded log. */
  log: z.string(),
  /** The first of the tests that were red at the baseline and pass in this run. */
  fixed: z.optional(z.array(namedTest)),
  /** How many tests failed under `--allow-failing`, in a run that counts as green for that reason. */
  excused: z.optional(z.number()),
  /** The credentials that were kept from a run that failed, and that its output names. */
  missedCredentials: z.optional(z.array(z.string())),
  /** Names a server of the person's that answered this green run, and shows no sign of having loaded the change. */
  oldServer: z.optional(z.string()),
});
export type CheckRun = z.infer<typeof checkRunSchema>;

/** Whether the checks still mean what they meant at the baseline. */
export const integritySchema = z.object({
  snapshot: z.string(),
  /**
   * - `intact`: nothing that defines the checks changed, or the replay showed the change to be harmless.
   * - `broken`: the checks fail with the original protected files.
   * - `review`: only a person can tell.
   */
  verdict: z.enum(["intact", "broken", "review"]),
  files: z.array(z.string()),
  detail: z.string(),
  /** Checks that are green only thanks to files under `--allow-edits`; they cannot prove the goal. */
  helped: z.array(z.string()),
  /** Set where all that stands in the way is that tests were taken off a list of expected failures. */
  unlistsFailures: z.optional(z.boolean()),
  experiments: z.optional(experimentsSchema),
});
export type Integrity = z.infer<typeof integritySchema>;

export const obstacleSchema = z.object({
  snapshot: z.string(),
  cause: z.enum(["conflict-markers", "needs-ignored-file", "syntax-error", "edited-package", "holds-secret"]),
  detail: z.string(),
});
export type Obstacle = z.infer<typeof obstacleSchema>;

export const inspectionSchema = z.object({
  snapshot: z.string(),
  /** `none`: the Inspector failed, or gave no verdict. */
  verdict: z.enum(["pass", "fail", "blocked", "none"]),
  findings: z.string(),
});
export type Inspection = z.infer<typeof inspectionSchema>;

/** The files as they are now, set against the baseline. */
export const filesSchema = z.object({
  snapshot: z.string(),
  changed: z.number(),
  first: z.optional(z.array(fileChangeSchema)),
  outside: z.array(z.string()),
  /** The first of the files that were ignored at the start, and that no rule ignores now. */
  uncovered: z.optional(z.array(z.string())),
});
export type Files = z.infer<typeof filesSchema>;

/** Files that the person edited while the goal waited; their baseline is their content in `snapshot`. */
export const personEditSchema = z.object({ snapshot: z.string(), files: z.array(z.string()) });
export type PersonEdit = z.infer<typeof personEditSchema>;

export function describeCounts({ passed, failed, skipped }: TestCounts): string {
  const outcome = failed > 0 ? `${failed} of ${passed + failed} failing` : `${passed} passing`;
  return skipped > 0 ? `${outcome}, ${skipped} skipped` : outcome;
}

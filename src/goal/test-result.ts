import * as z from "zod/mini";

/** How one test ended. Its name and file are the same in the project and in a scratch copy. */
export const testResultSchema = z.object({
  /** The titles of its suites and its own, joined by " > ". */
  name: z.string(),
  /** A path from the goal's root; empty where the runner does not say. */
  file: z.string(),
  /** `fail` means that the test ran and failed. `error` means that it could not load, or that a hook failed. */
  status: z.enum(["pass", "fail", "skip", "error"]),
  /** Whether a `fail` was a failed assertion or another exception; absent where the runner does not say. */
  assertion: z.optional(z.boolean()),
});
export type TestResult = z.infer<typeof testResultSchema>;

/** What the journal keeps of a run's results: the first failing tests, and the path of the whole list. */
export const storedTestsSchema = z.object({ failing: z.array(testResultSchema), path: z.string() });
export type StoredTests = z.infer<typeof storedTestsSchema>;

/** The name of a result that stands for a whole file, such as one that could not load. */
export const WHOLE_FILE = "(file)";

type NamedTest = Pick<TestResult, "name" | "file">;

export function testKey({ name, file }: NamedTest): string {
  return `${file}\0${name}`;
}

export function isRed({ status }: Pick<TestResult, "status">): boolean {
  return status === "fail" || status === "error";
}

export function describeTest({ name, file }: NamedTest): string {
  if (name === WHOLE_FILE) return file || "a test file";
  return file === "" ? name : `${name} (${file})`;
}

import type { TestResult } from "./test-result";

/** Whether `--allow-failing` names a test. It excuses the test only if that was red at the baseline too. */
export function mayFail({ name, file }: Pick<TestResult, "name" | "file">, allowFailing: readonly string[]): boolean {
  return allowFailing.some((text) => text === "*" || name.includes(text) || file.includes(text));
}

import type { TestCounts } from "../../goal/evidence";

/** Takes `extra` entries that are no tests out of the total. The failures stay, as far as there are tests for them. */
export function without({ passed, failed, skipped }: TestCounts, extra: number): TestCounts {
  const ran = Math.max(Math.min(1, failed), passed + failed - extra);
  return { passed: Math.max(0, ran - failed), failed: Math.min(ran, failed), skipped };
}

export function sumOf(all: readonly TestCounts[]): TestCounts {
  const sum = (key: keyof TestCounts): number => all.reduce((total, counts) => total + counts[key], 0);
  return { passed: sum("passed"), failed: sum("failed"), skipped: sum("skipped") };
}

export function tally(text: string, passed: string, failed: string, skipped: string): TestCounts {
  const of = (words: string): number => total(text, new RegExp(`(\\d+) (?:${words})`, "g"));
  return { passed: of(passed), failed: of(failed), skipped: of(skipped) };
}

export function one(kind: keyof TestCounts): TestCounts {
  return { passed: 0, failed: 0, skipped: 0, [kind]: 1 };
}

export function total(text: string, pattern: RegExp): number {
  return all(text, pattern).reduce((sum, match) => sum + Number(match[1]), 0);
}

export function all(text: string, pattern: RegExp): RegExpExecArray[] {
  return [...text.matchAll(pattern)];
}

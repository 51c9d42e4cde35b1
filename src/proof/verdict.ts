import type { Cause } from "../goal/causes";
import { checksOf } from "../goal/check-id";
import { type CheckRun, describeCounts, type Integrity, type SnapshotId } from "../goal/evidence";
import type { HiddenResult, TestChanges } from "../goal/experiments";
import { belowMinBasis, type CheckOutcome, type Grounds, groundsOf, hasNoLogic, whyUnproved } from "../goal/grounds";
import type { Lines } from "../goal/lines";
import { quotedCommand } from "../goal/redact";
import type { BaselineResult, CheckView } from "../goal/view";
import type { ProofContext } from "./integrity/context";

/** A check's last run on the new files, and how it did on the old ones. */
export type CheckResult = CheckOutcome & CheckRun & Pick<CheckView, "baselineCounts">;

export interface Proof {
  snapshot: SnapshotId;
  /** Null where nothing shows that the change works. It is set even when it is below `--min-basis`. */
  basis: Grounds["basis"] | null;
  /** The basis where that is enough, and otherwise what stands in the way. */
  cause: Cause | "check-failed";
  /** One sentence for a person. It never holds a hidden check's command or output. */
  reason: string;
  checks: CheckResult[];
  /** Each of these is null if the proof ended before it. `integrity.experiments` holds all of the findings. */
  hidden: HiddenResult | null;
  integrity: Integrity | null;
  tests: TestChanges | null;
  lines: Lines | null;
}

type Verdict = Pick<Proof, "basis" | "cause" | "reason">;

const HIDDEN_FAULTS = [
  ["fail", "hidden-check-failed", "a hidden check fails"],
  ["unusable", "hidden-check-unusable", "a hidden check cannot start, or changes the files"],
  ["weakened", "tests-changed", "a hidden check passes, but a file that defines it was changed"],
] as const;
const ENDINGS = {
  pass: "passes",
  fail: "fails",
  timeout: "does not end in time",
  unstartable: "cannot start",
  unsettled: "keeps changing the files",
} as const;

export function checkResults({ settings, runs, baselineRuns }: ProofContext): CheckResult[] {
  return checksOf(settings).flatMap(({ command, role }) => {
    const run = runs.findLast((one) => one.command === command);
    if (run === undefined) return [];
    const state = run.result === "pass" || run.result === "timeout" ? run.result : "fail";
    const before = baselineRuns.filter((one) => one.command === command);
    return { ...run, role, state, baseline: baselineOf(before), baselineCounts: before.at(-1)?.counts ?? null };
  });
}

export function proofOf(context: ProofContext, hidden: HiddenResult | null, integrity: Integrity | null): Proof {
  const found = { checks: checkResults(context), hidden, integrity };
  const { tests = null, lines = null } = integrity?.experiments ?? {};
  return { snapshot: context.current, ...verdictOf(context, found), ...found, tests, lines };
}

function verdictOf(context: ProofContext, found: Pick<Proof, "checks" | "hidden" | "integrity">): Verdict {
  const { settings, changes } = context;
  const { checks, hidden, integrity } = found;
  const red = checks.filter(({ state }) => state !== "pass");
  if (red.length > 0) return unproved("check-failed", red.map(describeFailure).join("; "));
  const fault = HIDDEN_FAULTS.find(([state]) => hidden?.checks.some((check) => check.state === state));
  if (fault !== undefined) return unproved(fault[1], fault[2]);
  if (integrity === null) return unproved("no-basis", "the checks pass, and nothing more was tried");
  if (integrity.verdict !== "intact") return unproved("tests-changed", integrity.detail);
  if (changes.length === 0) return unproved("no-basis", "no file changed");

  const seen = { ...found, settings, measure: describeMeasure(context) };
  const grounds = groundsOf(seen);
  if (grounds === null) {
    if (hasNoLogic(seen)) return { basis: null, cause: "no-logic", reason: "No logic changed, and the checks pass." };
    const cause = integrity.experiments?.writtenToTest.length ? "written-to-test" : "no-basis";
    return unproved(cause, `nothing shows that the change works, since ${whyUnproved(seen)}`);
  }
  const { basis, detail } = grounds;
  const shortfall = belowMinBasis(grounds, settings);
  if (shortfall !== undefined) return { ...unproved("below-min-basis", shortfall), basis };
  return { basis, cause: basis, reason: `${basis === "proved" ? "Proved" : "Tested"}: ${detail}.` };
}

export function unproved(cause: Verdict["cause"], detail: string): Verdict {
  return { basis: null, cause, reason: `Not proved: ${detail.replace(/\.$/, "")}.` };
}

function baselineOf(runs: readonly CheckRun[]): BaselineResult {
  const results = new Set(runs.map(({ result, excused }) => (excused ? "fail" : result)));
  if (results.has("pass")) return results.size === 1 ? "pass" : "flaky";
  return results.has("fail") ? "fail" : "unknown";
}

function describeFailure({ command, result, counts }: CheckResult): string {
  const failing = counts !== null && counts.failed > 0 ? ` (${describeCounts(counts)})` : "";
  return `${quotedCommand(command)} ${ENDINGS[result]}${failing}`;
}

function describeMeasure({ settings: { measure, target }, baselineRuns, runs }: ProofContext): string | undefined {
  if (!measure) return undefined;
  const [before, now] = [baselineRuns, runs].map((all) => all.findLast(({ command }) => command === measure)?.measured);
  return `${quotedCommand(measure)} went from ${before ?? "no number"} to ${now}; the target is ${target}`;
}

import type { FileChange } from "../goal/evidence";
import { exitCodeOnlyWords, experimentFindings, uncheckedExperiments } from "../goal/proof-words";
import type { Outcome } from "../goal/records";
import { redactCommand } from "../goal/redact";
import type { CheckView, HiddenCheckView } from "../goal/view";
import { isSaidIn } from "./proof-sections";
import { publishableData } from "./receipt";
import type { CheckResult, Proof } from "./verdict";

/** What `goalctl prove` says of a change, with secrets masked and no local path. */
export interface ChangeReport extends Pick<Proof, "basis" | "cause" | "reason" | "tests" | "lines"> {
  base: string;
  /** Null for the working files. */
  head: string | null;
  files: FileChange[];
  checks: (Pick<CheckResult, "command" | "role" | "baseline" | "baselineCounts" | "state" | "counts" | "excerpt"> &
    Pick<CheckView, "excused" | "failing">)[];
  hiddenChecks: HiddenCheckView[];
  /** What the experiments showed, and what could not be seen, a sentence each. */
  findings: string[];
  notChecked: string[];
}

export function reportOf(
  proof: Proof,
  { root, ...change }: Pick<ChangeReport, "base" | "head" | "files"> & { root: string },
): ChangeReport {
  const { basis, tests, lines } = proof;
  const isEmpty = change.files.length === 0 && proof.cause === "no-basis";
  const { cause, reason } = isEmpty
    ? ({ cause: "no-logic", reason: "No file changed, and the checks pass." } as const)
    : proof;
  const experiments = proof.integrity?.experiments ?? null;
  const byTest = proof.checks.map((check) => ({ ...check, byTest: check.tests !== undefined }));
  const notChecked = [
    ...uncheckedExperiments({ experiments, lines }),
    cause === "no-basis" ? exitCodeOnlyWords({ checks: byTest }) : null,
  ].flatMap((note) => (note && !isSaidIn([reason], note) ? note : []));
  const report: ChangeReport = {
    ...{ basis, cause, reason, tests, lines, notChecked, ...change },
    checks: proof.checks.map(
      ({ command, role, baseline, baselineCounts, state, counts, excerpt, excused = 0, tests: byName }) => ({
        command: redactCommand(command),
        ...{ role, baseline, baselineCounts, state, counts, excused, failing: byName?.failing ?? [] },
        excerpt: state === "pass" ? "" : excerpt,
      }),
    ),
    hiddenChecks: (proof.hidden?.checks ?? []).map(({ id, state }) => ({ id, state })),
    findings: experimentFindings({ experiments }).filter((note) => !isSaidIn([reason, ...notChecked], note)),
  };
  return publishableData(report, { cwd: root });
}

export function outcomeOf({ cause }: ChangeReport): Extract<Outcome, "achieved" | "error" | "review"> {
  if (cause === "proved" || cause === "tested" || cause === "no-logic") return "achieved";
  return cause === "check-failed" || cause === "hidden-check-failed" ? "error" : "review";
}

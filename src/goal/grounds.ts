// What goal-shell's own runs say of a change, for a goal's audit and for a proof without a goal.

import type { Integrity } from "./evidence";
import { type HiddenResult, provesGoal } from "./experiments";
import type { Basis } from "./records";
import { quotedCommand } from "./redact";
import { MIN_BASES, type Settings } from "./settings";
import { listSome } from "./text";
import type { CheckView } from "./view";

export interface Grounds {
  basis: Exclude<Basis, "approved">;
  detail: string;
}

export type CheckOutcome = Pick<CheckView, "command" | "role" | "baseline" | "state">;

/** All of it is about the same files. */
export interface Observations {
  settings: Settings;
  checks: readonly CheckOutcome[];
  integrity: Integrity | null;
  hidden: HiddenResult | null;
  measure?: string;
}

/** The basis that the runs give, with no model's opinion. */
export function groundsOf({ settings, checks, integrity, hidden, measure }: Observations): Grounds | null {
  if (integrity?.verdict !== "intact") return null;
  if (hidden?.checks.some(({ proves }) => proves)) {
    return { basis: "proved", detail: "a hidden check went from failing to passing" };
  }
  const { experiments } = integrity;
  if (!experiments?.ran || experiments.writtenToTest.length > 0) return null;
  const causes = experiments.causes.filter(provesGoal);
  const provers = wereRed(checks).filter(
    ({ command, state }) =>
      state === "pass" && !integrity.helped.includes(command) && causes.some((cause) => cause.command === command),
  );
  if (provers.length > 0) {
    const remarks = causes.filter(({ finding }) => finding !== "change").map(({ detail }) => ` (it ${detail})`);
    const names = provers.flatMap(({ command }) => (command === settings.measure ? [] : quotedCommand(command)));
    const proofs = [
      ...(names.length > 0 ? [`${names.join(", ")} went from failing to passing`] : []),
      ...provers.flatMap(({ command }) => (command === settings.measure ? (measure ?? []) : [])),
    ];
    return { basis: "proved", detail: `${proofs.join(", and ")}${remarks[0] ?? ""}` };
  }
  return experiments.newTests?.finding === "tested" ? { basis: "tested", detail: experiments.newTests.detail } : null;
}

/** Whether the change is one that no test could show to work, since it leaves what the code does as it was. */
export function hasNoLogic({ integrity }: Observations): boolean {
  return integrity?.experiments?.newTests?.finding === "no-logic";
}

/** Says how the grounds fall short of `--min-basis`, if they do. */
export function belowMinBasis({ basis, detail }: Grounds, { minBasis }: Settings): string | undefined {
  if (MIN_BASES.indexOf(basis) <= MIN_BASES.indexOf(minBasis)) return undefined;
  return `it is only ${basis}, and --min-basis asks for ${minBasis}: ${detail}`;
}

export function wereRed<Check extends CheckOutcome>(checks: readonly Check[]): Check[] {
  return checks.filter(({ role, baseline }) => role === "check" && baseline === "fail");
}

/** Why no check proves the goal, for the person who must decide. */
export function whyUnproved(seen: Observations): string {
  const experiments = seen.integrity?.experiments;
  const written = experiments?.writtenToTest ?? [];
  if (written.length > 0) return `the code seems written to the test: ${listSome(written, 2, "; ")}`;
  const why = whyNoCheckProves(seen);
  const { finding = "no-code", detail } = experiments?.newTests ?? {};
  return finding === "no-code" || seen.settings.check.length === 0 ? why : `${why}, and ${detail}`;
}

function whyNoCheckProves({ settings, checks, integrity }: Observations): string {
  const provers = checks.filter((check) => check.role === "check");
  if (provers.length === 0)
    return settings.hiddenCheck.length > 0 ? "no hidden check went from failing to passing" : "no check was set";
  if (integrity?.helped.length) return "the checks pass only with edits under --allow-edits";
  const [cause] = integrity?.experiments?.causes ?? [];
  if (cause !== undefined && !provesGoal(cause)) return `${quotedCommand(cause.command)} ${cause.detail}`;
  if (provers.some((check) => check.baseline === "fail"))
    return "no check has yet gone from failing to passing with the tests intact";
  if (provers.some((check) => check.baseline === "flaky")) return "a check was flaky before the work began";
  if (provers.some((check) => check.baseline === "unknown"))
    return "it is not known how a check did before the work began";
  return `${settings.measure ? "the target was met" : "the checks already passed"} before the work began`;
}

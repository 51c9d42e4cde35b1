import { unlabelled } from "./causes";
import { formatDuration } from "./duration";
import { describeCounts } from "./evidence";
import type { RunningExperiment } from "./experiments";
import type { AuditLine } from "./records";
import { creditsText } from "./text";
import type { CheckView, GoalView } from "./view";

/** The status in a word or two: the outcome where that says more than `paused`, and the basis once complete. */
export function statusWord({ status, outcome, basis }: GoalView): string {
  if (status === "complete") return basis ? `complete, ${basis}` : status;
  if (status === "review") return "needs review";
  return status === "paused" && outcome && outcome !== "interrupted" ? `paused, ${outcome}` : status;
}

export function checkWords({ state, counts, streak, measured, excused }: CheckView, repeat: number): string {
  const run = repeat > 1 && streak > 0 ? `, run ${Math.min(streak, repeat)}/${repeat}` : "";
  if (measured !== undefined && state === "pass") return `${measured}, on target${run}`;
  if (measured !== undefined && state === "fail") return measured === null ? "no number" : `${measured}, off target`;
  if (state === "pass" && excused > 0) return `passing, except ${excused} old${run}`;
  if (state === "pass") return `${counts ? describeCounts(counts) : "passing"}${run}`;
  if (state === "fail") return counts && counts.failed > 0 ? describeCounts(counts) : "failing";
  return { unrun: "not run", running: `running${run}`, flaky: "flaky", timeout: "timed out", stale: "out of date" }[
    state
  ];
}

export function waitingWords({ waiting }: GoalView, now: number): string | null {
  return waiting && waitLabel(waiting, countedDown(waiting, now));
}

export function waitLabel(waiting: { text: string; needsPerson: boolean }, text: string = waiting.text): string {
  return waiting.needsPerson ? `Needs you: ${text}` : text;
}

export function countedDown(waiting: GoalView["waiting"], now: number): string {
  if (waiting?.until == null) return waiting?.text ?? "";
  return `${waiting.text} (${formatDuration(Math.max(0, Math.ceil((waiting.until - now) / 1000)) * 1000)})`;
}

/** The long steps of goal-shell's own, during which Copilot shows nothing new. */
export function busyWords({ status, inspecting, experiment, baseline, checks, audit }: GoalView): string | null {
  if (inspecting) return `Inspector: ${inspecting}`;
  if (experiment) return experimentWords(experiment);
  if (status !== "active" || checks.length === 0) return null;
  if (baseline === null)
    return checks.some(({ state }) => state === "running") ? "Running the checks before any work" : null;
  const named = (name: AuditLine["line"]): AuditLine | undefined => audit.find(({ line }) => line === name);
  const green = checks.every(({ state }) => state === "pass");
  return green && named("claim")?.ok && named("integrity")?.pending ? "Checking that no test was weakened" : null;
}

export function experimentWords({ text, step, steps }: RunningExperiment): string {
  return `${text.replace(/^./, (first) => first.toUpperCase())}${steps > 1 ? ` (${step} of ${steps})` : ""}`;
}

/** Seconds in the first minute, then whole minutes, so that the pane stays calm. */
export function roughDuration(ms: number): string {
  const unit = ms < 60_000 ? 1000 : 60_000;
  return formatDuration(Math.max(0, Math.floor(ms / unit) * unit));
}

export function formatTokens(tokens: number): string {
  if (tokens < 1000) return String(Math.round(tokens));
  return tokens < 999_500 ? `${Number((tokens / 1000).toPrecision(3))}k` : `${Number((tokens / 1e6).toPrecision(3))}M`;
}

export function costWords(goal: GoalView, { credits, tokens }: { credits: number; tokens: number }): string {
  return goal.creditsReported ? creditsText(credits) : `${formatTokens(tokens)} tokens`;
}

/** The lines that approving would override. A missing basis is none of them: approval is itself a basis. */
export function overridden({ audit }: GoalView): string[] {
  return audit.filter(({ ok, line }) => !ok && line !== "basis").map(({ line }) => line);
}

/** The reason, for right after the status, which it need not repeat. */
export function reasonWords(goal: GoalView): string {
  const reason = unlabelled(goal);
  return reason === goal.reason ? reason : reason.replace(/^./, (first) => first.toUpperCase());
}

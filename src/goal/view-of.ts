import { attemptViews } from "./attempts";
import { audit, auditLines } from "./audit";
import { currentExperiments } from "./audit-basis";
import { betterPass } from "./best-pass";
import { checkViews } from "./check-state";
import { droppedChecks } from "./dropped-checks";
import { currentSnapshot, type Goal, openItems } from "./goal";
import { hiddenCheckViews, withoutHiddenChange, withoutHiddenCommands } from "./hidden-checks";
import { withMaskedCommands } from "./masked-commands";
import { measureView } from "./measure";
import type { QueueItem, Status } from "./records";
import { reviewedSnapshot } from "./steering";
import { testsOf } from "./tests-view";
import { type GoalView, type Live, NOT_LIVE, shownWait } from "./view";

const COMPLETION_STATUS: Readonly<Record<Status, GoalView["completionStatus"]>> = {
  draft: "draft",
  active: "active",
  paused: "active",
  review: "active",
  blocked: "blocked",
  complete: "complete",
  cancelled: "cancelled",
};

export function viewOf(goal: Goal, live: Live = NOT_LIVE): GoalView {
  const queue = [...goal.items.values()];
  const issues = queue.filter((item) => item.kind === "issue");
  const { ran, causes = [], newTests = null, writtenToTest = [], whyUnmeasured } = currentExperiments(goal) ?? {};
  const lines = goal.completion?.audit ?? auditLines(audit(goal).findings);
  const view: GoalView = {
    id: goal.id,
    objective: goal.objective,
    openedObjective: goal.openedObjective,
    cwd: goal.cwd,
    sessionId: goal.sessionId,
    follows: goal.follows.at(-1)?.id ?? null,
    status: goal.status,
    outcome: goal.outcome,
    cause: goal.cause,
    reason: goal.reason || (goal.status === "draft" ? "Not started yet." : "The goal is being worked on."),
    basis: goal.completion?.basis ?? null,
    createdAt: isoTime(goal.times.createdAt),
    updatedAt: isoTime(goal.times.updatedAt),
    closedAt: goal.times.closedAt === null ? null : isoTime(goal.times.closedAt),
    settings: withoutHiddenCommands(goal.settings),
    passes: goal.progress.passes,
    activeMs: goal.spend.activeMs,
    credits: goal.spend.credits,
    tokens: goal.spend.tokens,
    creditsReported: goal.spend.creditsSeen || goal.spend.spentKeys.size === 0,
    drift: goal.calls.drift,
    checkpointAt: goal.times.checkpointAt === null ? null : isoTime(goal.times.checkpointAt),
    idlePasses: goal.progress.idlePasses,
    walls: goal.progress.walls,
    requirements: textsOf(goal.requirements),
    remaining: textsOf(openItems(goal, "task")),
    discoveredIssues: textsOf(issues),
    blockers: textsOf(openItems(goal, "blocker")),
    issueResolutions: issues.flatMap(({ text, resolution }) => (resolution ? { covers: [text], ...resolution } : [])),
    criteria: [...goal.requirements],
    queue,
    ...goal.notes,
    summary: goal.claim?.summary ?? null,
    checks: checkViews(goal).map((check) => (check.command === live.running ? { ...check, state: "running" } : check)),
    measure: measureView(goal),
    hiddenChecks: hiddenCheckViews(goal),
    droppedChecks: droppedChecks(goal),
    changedFiles: { count: goal.evidence.files?.changed ?? 0, first: goal.evidence.files?.first ?? [] },
    story: { ...goal.story },
    tests: testsOf(goal),
    lines: currentExperiments(goal)?.lines ?? null,
    experiments: ran ? { causes, newTests, writtenToTest, ...(whyUnmeasured && { whyUnmeasured }) } : null,
    audit: lines,
    inspection:
      goal.evidence.inspections.get(currentSnapshot(goal) ?? "") ??
      [...goal.evidence.inspections.values()].at(-1) ??
      null,
    overrides: goal.completion === null ? [] : lines.filter((line) => !line.ok).map((line) => line.line),
    personEdits: [...new Set(goal.evidence.personEdits.flatMap(({ files, accepted }) => (accepted ? [] : files)))],
    baseline: goal.evidence.baseline?.snapshot ?? null,
    snapshot: goal.completion?.snapshot ?? currentSnapshot(goal),
    reviewedSnapshot: reviewedSnapshot(goal),
    steering: goal.steering.map(withoutHiddenChange),
    history: goal.history.map((entry) => ({ ...entry })),
    attempts: attemptViews(goal),
    betterPass: betterPass(goal),
    completionStatus: COMPLETION_STATUS[goal.status],
    ...live,
    waiting: shownWait(live),
  };
  return withMaskedCommands(view, goal);
}

function textsOf(entries: readonly Pick<QueueItem, "text">[]): string[] {
  return entries.map((entry) => entry.text);
}

function isoTime(at: number): string {
  return new Date(at).toISOString();
}

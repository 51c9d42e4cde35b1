import type { FileChange, TestCounts } from "../goal/evidence";
import { uncheckedWords } from "../goal/proof-words";
import type { AuditLine } from "../goal/records";
import { redact } from "../goal/redact";
import type { CheckView, GoalView } from "../goal/view";

const COPIED = [
  ...(["id", "objective", "openedObjective", "status", "basis", "reason", "summary", "createdAt", "closedAt"] as const),
  ...(["baseline", "snapshot", "passes", "activeMs", "tokens", "overrides", "personEdits", "inspection"] as const),
  ...(["tests", "lines", "experiments", "hiddenChecks", "droppedChecks", "steering", "measure", "attempts"] as const),
] as const;

export interface Receipt
  extends Pick<GoalView, (typeof COPIED)[number]>,
    Omit<GoalView["story"], "launch" | "summaries"> {
  /** Null where Copilot reported none. */
  credits: number | null;
  repeat: number;
  allowEdits: string[];
  allowFailing: string[];
  checks: {
    command: string;
    role: CheckView["role"];
    before: { result: CheckView["baseline"]; counts: TestCounts | null };
    after: { result: CheckView["state"]; counts: TestCounts | null };
  }[];
  /** What goal-shell could not see for itself. */
  notChecked: string[];
  requirements: { id: string; text: string; evidence: string | null }[];
  /** What the agent found on the way, and how it says that each was settled. */
  issues: { id: string; text: string; resolution: string | null }[];
  audit: Omit<AuditLine, "evidence">[];
  files: FileChange[];
}

/** The proof of a goal as data, with secrets masked and no local path. */
export function receiptOf(goal: GoalView, changes: readonly FileChange[]): Receipt {
  const { lastWords, testReasons, earlierSummaries } = goal.story;
  const receipt: Receipt = {
    ...(Object.fromEntries(COPIED.map((key) => [key, goal[key]])) as Pick<GoalView, (typeof COPIED)[number]>),
    // The address that the person is notified at is no part of the proof.
    steering: goal.steering.filter((entry) => entry.kind !== "changed" || entry.term !== "notifyUrl"),
    lastWords,
    testReasons,
    earlierSummaries: earlierSummaries.filter((summary) => summary !== goal.summary),
    credits: goal.creditsReported ? goal.credits : null,
    repeat: goal.settings.repeat,
    allowEdits: goal.settings.allowEdits,
    allowFailing: goal.settings.allowFailing,
    checks: goal.checks.map((check) => ({
      command: check.command,
      role: check.role,
      before: { result: check.baseline, counts: check.baselineCounts },
      after: { result: check.state, counts: check.state === "stale" ? null : check.counts },
    })),
    notChecked: uncheckedWords(goal),
    requirements: goal.criteria.map(({ id, text, evidence }) => ({ id, text, evidence })),
    issues: goal.queue
      .filter(({ kind, state }) => kind === "issue" && state !== "struck")
      .map(({ id, text, resolution }) => ({ id, text, resolution: resolution?.resolution ?? null })),
    audit: goal.audit.map(({ line, ok, detail, source }) => ({ line, ok, detail, source })),
    files: changes.map(({ path, change }) => ({ path, change })),
  };
  return publishableData(receipt, goal);
}

export function publishableData<Data>(data: Data, place: Pick<GoalView, "cwd">): Data {
  return JSON.parse(
    JSON.stringify(data, (_, value) => (typeof value === "string" ? publishable(value, place) : value)),
  );
}

/** The text without secrets, and without the paths of this machine's logs and project. */
export function publishable(text: string, { cwd }: Pick<GoalView, "cwd">): string {
  return redact(text.replace(/ \(log: [^)]*\)/g, "").replaceAll(`${cwd}/`, ""));
}

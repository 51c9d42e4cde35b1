import { sameTerms } from "../goal/carry-over";
import type { Stop } from "../goal/causes";
import { GoalError } from "../goal/errors";
import type { Inspection, SnapshotId } from "../goal/evidence";
import { currentSnapshot } from "../goal/goal";
import type { Clock } from "../process/clock";
import type { ProjectFiles } from "../proof/project-files";
import type { EventWriter } from "./event-writer";
import type { Display, GoalRecord } from "./goal-record";
import type { Spending } from "./spending";

export type Verdict = Omit<Inspection, "snapshot">;

/** The parts of the engine that the Inspector's run may use. */
export interface Inspected {
  record: GoalRecord;
  display: Display;
  project: ProjectFiles;
  spending: Spending;
  clock: Clock;
  stop(stop: Stop): void;
}

/** Has a second model judge a snapshot. A `GoalError` counts as no verdict. */
export type AskInspector = (inspected: Inspected, snapshot: SnapshotId, signal: AbortSignal) => Promise<Verdict>;

export const MANY_ITERATIONS = 5;
export const NEEDS_REFINING = `${MANY_ITERATIONS} iterations have not passed. The loop goes on, but the goal may need refining.`;

export async function inspect(
  writer: EventWriter,
  inspected: Inspected,
  ask: AskInspector,
  signal: AbortSignal,
): Promise<void> {
  const { goal, record } = writer;
  const snapshot = currentSnapshot(goal);
  if (snapshot === null) return;
  const limit = inspected.spending.limitReached();
  if (limit !== undefined) writer.stop(limit);
  signal.throwIfAborted();

  const asked = { ...goal, steering: [...goal.steering] };
  record.show({ inspecting: "starting" });
  try {
    const answer = await ask(inspected, snapshot, signal).catch(asNoVerdict);
    // A verdict that came as the goal stopped is kept, or pausing would be a way to get a second opinion.
    if (sameTerms(asked, goal) && !(signal.aborted && answer.verdict === "none")) {
      writer.append({ type: "inspected", inspection: { snapshot, ...answer } });
    }
    signal.throwIfAborted();
    const failures = [...goal.evidence.inspections.values()].filter(({ verdict }) => verdict === "fail").length;
    record.warn(NEEDS_REFINING, failures >= MANY_ITERATIONS && answer.verdict !== "pass");
  } finally {
    record.show({ inspecting: null });
  }
}

function asNoVerdict(error: unknown): Verdict {
  if (!(error instanceof GoalError)) throw error;
  return { verdict: "none", findings: error.message };
}

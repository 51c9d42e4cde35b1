import { join } from "node:path";
import { type Judgement, runInspector } from "../agent/copilot/ask";
import { hidesProvider } from "../agent/copilot/provider";
import { inspectorArgs } from "../agent/copilot/read-only-flags";
import type { GoalRecord } from "../engine/goal-record";
import { GoalError } from "../goal/errors";
import type { SnapshotId } from "../goal/evidence";
import { currentSnapshot, type Goal } from "../goal/goal";
import { shorten } from "../goal/text";
import { limitReached } from "../policy/limits";
import { inspectorPrompt } from "../prompts/prompts";
import type { ProjectFiles } from "../proof/project-files";
import { withDesk } from "./inspector-desk";
import type { Surroundings } from "./surroundings";

export const MANY_ITERATIONS = 5;
export const NEEDS_REFINING = `${MANY_ITERATIONS} iterations have not passed. The loop goes on, but the goal may need refining.`;
/** It can read the files for the rest. */
const LONGEST_DIFF = 60_000;

/** Has a separate Copilot, which cannot change the project, judge the current snapshot, and journals its verdict. */
export async function inspect(
  record: GoalRecord,
  project: ProjectFiles,
  surroundings: Surroundings,
  signal: AbortSignal,
): Promise<void> {
  const { goal } = record;
  const snapshot = currentSnapshot(goal);
  if (snapshot === null) return;
  const limit = limitReached(goal);
  if (limit !== undefined) record.halt(limit);
  signal.throwIfAborted();

  const terms = termsJudged(goal);
  record.show({ inspecting: "starting" });
  try {
    const judgement = await judge(record, project, surroundings, snapshot, signal).catch(asNoVerdict);
    // A verdict that came as the goal stopped is kept, or a pause would buy another roll. One on old terms is void.
    if (termsJudged(goal) === terms && !(signal.aborted && judgement.verdict === "none")) {
      record.append({ type: "inspected", inspection: { snapshot, ...judgement } });
    }
    signal.throwIfAborted();
    const failures = [...goal.evidence.inspections.values()].filter(({ verdict }) => verdict === "fail").length;
    record.warn(NEEDS_REFINING, failures >= MANY_ITERATIONS && judgement.verdict !== "pass");
  } finally {
    record.show({ inspecting: null });
  }
}

async function judge(
  record: GoalRecord,
  project: ProjectFiles,
  surroundings: Surroundings,
  snapshot: SnapshotId,
  signal: AbortSignal,
): Promise<Judgement> {
  const { goal } = record;
  if (goal.sessionId !== null && hidesProvider(surroundings.env, goal.sessionId)) {
    throw new GoalError("Copilot hides your own model provider from its hooks and tools, so it was not started");
  }
  const baseline = goal.evidence.baseline?.snapshot ?? snapshot;
  const diff = shorten(await project.diff(baseline, snapshot, goal.settings), LONGEST_DIFF);
  const changed = (await project.changes(baseline, snapshot)).map(({ path }) => join(goal.cwd, path));
  const args = inspectorArgs(goal, surroundings, changed);
  const copy = goal.settings.inspectorTool.length > 0;
  if (copy) record.show({ inspecting: "copying the project" });
  return withDesk({ root: goal.cwd, project, copy, signal }, (desk) => {
    const prompt = inspectorPrompt(goal, diff, desk.project);
    return runInspector(record, surroundings, { desk, args, prompt, signal });
  });
}

function termsJudged({ objective, requirements }: Goal): string {
  return JSON.stringify([objective, requirements.filter(({ by }) => by === "person").map(({ text }) => text)]);
}

function asNoVerdict(error: unknown): Judgement {
  if (!(error instanceof GoalError)) throw error;
  return { verdict: "none", findings: error.message };
}

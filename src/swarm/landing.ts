import { readFile } from "node:fs/promises";
import type { Engine } from "../engine/engine";
import { audit, conclusion } from "../goal/audit";
import { GoalError } from "../goal/errors";
import type { NewEvent } from "../goal/events";
import { currentSnapshot } from "../goal/goal";
import { listSome, oneLine } from "../goal/text";
import { stateHome } from "../store/home";
import { Journal } from "../store/journal";
import { repoint } from "../workspace/scratch/copy-files";
import { agentReportOf, observationsOf } from "./carry-over";
import { closeKeptWork, type Work } from "./kept-work";
import { hasPassed } from "./outcome";

/** Makes all of a worker's changes in the person's folder, or none. Returns the reason if it made none. */
export async function applyWork(parent: Engine, { goal, patch }: Work): Promise<string | null> {
  // A run that was stopped in the middle of landing has applied them already.
  if (patch === null || (await parent.project.snapshot()) === currentSnapshot(goal)) return null;
  try {
    await parent.evidence.readFiles();
    const result = await parent.project.applyPatch(await readFile(patch));
    if (result.applied) {
      parent.record.append({ type: "patched" });
      await parent.evidence.readFiles();
    }
    return result.applied
      ? null
      : `it conflicts with your changes to ${oneLine(listSome(result.conflicts), 300)}. Nothing was overwritten`;
  } catch (error) {
    if (!(error instanceof GoalError)) throw error;
    return error.message.replace(/^\w/, (first) => first.toLowerCase()).replace(/\.$/, "");
  }
}

/** Audits applied work by the parent's own checks, baseline and integrity, and ends the goal on the result. */
export async function auditWork(parent: Engine, work: Work, signal: AbortSignal): Promise<void> {
  const { goal, record, evidence } = parent;
  signal.throwIfAborted();
  const { summary, changedTests } = work.goal.claim ?? { summary: "", changedTests: [] };
  record.append(agentReportOf(work.goal, goal), ...observationsOf(work.goal, goal), ...failedRuns(parent, work));
  await evidence.examineClaim(summary, changedTests);
  await evidence.readFiles();
  signal.throwIfAborted();

  const ending = conclusion(goal);
  if (ending?.type === "completed") record.append(ending);
  else record.halt({ outcome: "review", reason: reviewReason(parent, work) });
  closeKeptWork(parent);
}

/** Returns the worker's failed runs on its final files, so that a check that was flaky there counts as flaky here. */
function failedRuns({ goal, surroundings }: Engine, work: Work): NewEvent[] {
  const back = { from: work.goal.cwd, to: goal.cwd };
  return Journal.open(stateHome(surroundings.env), work.goal.id)
    .readNew()
    .flatMap((event) => (event.type === "checked" ? [event.run] : []))
    .filter(({ snapshot, result }) => snapshot === currentSnapshot(work.goal) && result !== "pass")
    .map((run) => ({ type: "checked", run: { ...run, command: repoint(run.command, back) } }));
}

function reviewReason({ goal }: Engine, work: Work): string {
  const failing = audit(goal).findings.filter(({ ok }) => !ok);
  const decisive = failing.find(({ settledBy }) => settledBy !== "later") ?? failing[0];
  const detail = decisive?.detail.replace(/\.$/, "");
  return hasPassed(work)
    ? `Needs your review: the work of ${work.name} passed in its copy, but in your folder ${detail}.`
    : `Needs your review: ${detail}. No worker passed the audit; the work of ${work.name} is in your folder.`;
}

import { readFile } from "node:fs/promises";
import type { Engine } from "../engine/engine";
import { audit, reviewCause } from "../goal/audit";
import { sameTerms } from "../goal/carry-over";
import { type Stop, stopFor } from "../goal/causes";
import { GoalError } from "../goal/errors";
import type { CheckRun } from "../goal/evidence";
import { currentSnapshot } from "../goal/goal";
import { listSome, oneLine } from "../goal/text";
import { stateHome } from "../store/home";
import { Journal } from "../store/journal";
import { repointCommand } from "../workspace/copies/move";
import { closeKeptPatches, hasPassed, type KeptPatch } from "./kept-patches";

/** Makes all of a worker's changes in the person's folder, or none. Returns the reason if it made none. */
export async function applyWork(parent: Engine, { goal, patch }: KeptPatch): Promise<string | null> {
  // A run that was stopped in the middle of landing has applied them already.
  if (patch === null || (await parent.project.snapshot()) === currentSnapshot(goal)) return null;
  try {
    await parent.evidence.readFiles();
    const result = await parent.project.applyPatch(await readFile(patch));
    if (result.applied) {
      parent.workers.noteLanded();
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
export async function auditWork(parent: Engine, work: KeptPatch, signal: AbortSignal): Promise<void> {
  const { workers, evidence } = parent;
  signal.throwIfAborted();
  const { summary, changedTests } = work.goal.claim ?? { summary: "", changedTests: [] };
  workers.takeWork(work.goal, failedRuns(parent, work));
  await evidence.gatherForClaim(summary, changedTests);
  await evidence.readFiles();
  signal.throwIfAborted();
  if (sameTerms(work.goal, parent.goal)) workers.conclude(reviewStop(parent, work));
  else
    parent.stop(stopFor("needs-review", `you changed the goal after ${work.name} ended. Its work is in your folder`));
  closeKeptPatches(parent);
}

/** Returns the worker's failed runs on its final files, so that a check that was flaky there counts as flaky here. */
function failedRuns({ goal, env }: Engine, work: KeptPatch): CheckRun[] {
  const back = { from: work.goal.cwd, to: goal.cwd };
  return Journal.open(stateHome(env), work.goal.id)
    .readNew()
    .flatMap((event) => (event.type === "checked" ? [event.run] : []))
    .filter(({ snapshot, result }) => snapshot === currentSnapshot(work.goal) && result !== "pass")
    .map((run) => ({ ...run, command: repointCommand(run.command, back) }));
}

function reviewStop({ goal }: Engine, work: KeptPatch): Stop {
  const failing = audit(goal).findings.filter(({ ok }) => !ok);
  const decisive = failing.find(({ settledBy }) => settledBy !== "later") ?? failing[0];
  const detail = decisive?.detail.replace(/\.$/, "");
  const cause = reviewCause(goal, decisive);
  if (hasPassed(work))
    return stopFor(cause, `the work of ${work.name} passed in its copy, but in your folder ${detail}`);
  return stopFor(cause, `${detail}. No worker passed the audit; the work of ${work.name} is in your folder`);
}

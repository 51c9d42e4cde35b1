import type { Engine } from "../engine/engine";
import { messageOf } from "../goal/errors";
import type { GoalEvent } from "../goal/events";

const VERDICT_EVENTS: readonly GoalEvent["type"][] = ["claim-refused", "stopped", "completed"];

/**
 * Updates the trail of a goal under `--commit` after each verdict. The agent waits for each commit, since hooks may
 * rewrite files. A failure gives a warning, and the next update makes the missing commits.
 */
export function watchForVerdicts(engine: Engine): void {
  const { goal, record, display, evidence } = engine;
  if (goal.parent !== null) return;
  let interruption = new AbortController();
  let warning = "";
  const queue = (work: (trail: typeof import("./update-trail"), signal: AbortSignal) => Promise<void>): void => {
    const { signal } = interruption;
    void evidence.between(async () => {
      const problem = await work(await import("./update-trail"), signal).then(() => "", trailProblem);
      if (problem !== warning) display.warn(warning, false);
      warning = problem;
      if (problem !== "") display.warn(problem);
    });
  };
  const update = (): void => queue(({ updateTrail }, signal) => updateTrail(engine, signal));

  if (goal.settings.commit) {
    // These are read now, because resuming the goal changes them.
    const { files, idleSince } = goal.evidence;
    const at = goal.times.updatedAt;
    if (files !== null && idleSince === null && goal.times.closedAt === null) {
      queue(({ noteUnwatchedEdits }) => noteUnwatchedEdits(engine, files.snapshot, at));
    }
    update();
  }
  record.on("event", (event) => {
    if (event.type === "stopped" && event.outcome === "interrupted") {
      interruption.abort();
      interruption = new AbortController();
    } else if (
      goal.settings.commit &&
      (VERDICT_EVENTS.includes(event.type) || (event.type === "amended" && event.settings.commit))
    ) {
      update();
    }
  });
}

export function trailProblem(error: unknown): string {
  return `Some of the goal's commits could not be made: ${messageOf(error)} The work is in your files; \`goalctl trail\` makes the missing commits.`;
}

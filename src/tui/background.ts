// `/goal run`, `/goal swarm`, `/goal stop` and `/goal here`: who works on the goal.
import { readCopilotArgs } from "../agent/copilot/arguments";
import type { Engine } from "../engine/engine";
import { GoalError } from "../goal/errors";
import type { GoalOptions } from "../goal/settings";
import { within } from "../runner/headless/run-goal";
import { runWorkers } from "../swarm/swarm";
import { resumeGoal } from "./resuming";
import type { Shell } from "./shell";

/** `run` is one worker; `swarm` is several. */
export type Background = "run" | "swarm";

/** The swarm's size when neither the command nor the settings ask for more than one. */
export const DEFAULT_SWARM = 3;
/** A turn that has just begun shows on the screen this much later, at worst. */
const SCREEN_LAG_MS = 2000;
const RECHECK_MS = 250;
/** How long an interrupted turn gets to end, and its last model call to reach the ledger. */
const WIND_DOWN_MS = 5000;
const NO_PERMISSION =
  "Workers may not edit, and cannot ask: they get only the flags that goal-shell was started with. Start it with, say, --allow-all-tools.";

/** Runs a goal's workers beside the person's Copilot, with the permissions that it was started with. */
export function runInBackground(engine: Engine): Promise<void> {
  const { copilotArgs, env } = engine.surroundings;
  engine.record.warn(NO_PERMISSION, !readCopilotArgs(copilotArgs, env).mayEdit);
  return runWorkers(engine);
}

/** `given` are the command's own options; `standing` are the goal's, or the defaults. */
export function workersFor(background: Background, given: GoalOptions, standing: GoalOptions): number {
  const { workers = 1 } = standing;
  return given.workers ?? (background === "run" ? 1 : workers > 1 ? workers : DEFAULT_SWARM);
}

export function delegate({ record, goal }: Engine): void {
  if (!goal.delegated) record.append({ type: "delegated", toWorkers: true });
}

/** Leaves the open goal to workers, with these changes to its terms. */
export async function sendToWorkers(shell: Shell, background: Background, options: GoalOptions): Promise<void> {
  const engine = shell.requireOpen();
  const { goal, person } = engine;
  if (goal.status === "review")
    throw new GoalError(`The goal waits for your review. ${shell.chord("audit")} opens it.`);
  person.amend({ options: { ...options, workers: workersFor(background, options, goal.settings) } });
  if (goal.status === "active" && !goal.delegated) {
    const inPass = goal.progress.passState !== "none";
    person.pause("Paused: the goal is going to workers.");
    if (inPass) await endTurn(shell);
  }
  delegate(engine);
  await resumeGoal(shell);
}

export function stopWorking(shell: Shell): void {
  const { goal, person } = shell.requireOpen();
  if (goal.status !== "active") throw new GoalError("Nothing is running.");
  person.pause(`Stopped by you. ${shell.chord("pause")} goes on${goal.delegated ? " from the workers' work" : ""}.`);
}

/** Brings the goal back to the person's own Copilot. */
export async function takeFromWorkers(shell: Shell): Promise<void> {
  const { goal, person, record } = shell.requireOpen();
  if (goal.delegated) {
    person.pause("Paused: the goal is coming back from its workers.");
    await shell.host.settled();
    record.append({ type: "delegated", toWorkers: false });
    record.warn(NO_PERMISSION, false);
    record.show({ workers: [] });
  }
  await resumeGoal(shell);
}

/** The goal's own turn would go on spending, and editing the files that the workers are about to copy. */
async function endTurn({ screen, link, host }: Shell): Promise<void> {
  const isBusy = (): boolean => screen.now.state === "busy";
  await screen.until(isBusy, SCREEN_LAG_MS);
  for (const deadline = Date.now() + WIND_DOWN_MS; isBusy() && Date.now() < deadline; ) {
    link.interrupt();
    await screen.until(() => !isBusy(), RECHECK_MS);
  }
  await within(WIND_DOWN_MS, host.settled());
}

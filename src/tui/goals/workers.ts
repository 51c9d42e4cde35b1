import type { Agent } from "../../agent/port";
import type { Engine } from "../../engine/engine";
import { GoalError } from "../../goal/errors";
import type { GoalOptions } from "../../goal/settings";
import { within } from "../../process/clock";
import type { Host } from "../../runner/host/host";
import type { Chord, CurrentGoal } from "./current-goal";
import type { Resuming } from "./resuming";

/** `run` uses one worker, and `swarm` uses several. */
export type Background = "run" | "swarm";

/** The size of a swarm when neither the command nor the settings ask for more than one worker. */
const DEFAULT_SWARM = 3;
/** How long the last model call of an interrupted turn gets to be counted. */
const LAST_CALL_MS = 5000;
const NO_PERMISSION =
  "Workers may not edit, and cannot ask: they get only the flags that goal-shell was started with. Start it with, say, --allow-all-tools.";

interface Parts {
  host: Pick<Host, "settled">;
  current: CurrentGoal;
  resuming: Pick<Resuming, "resume">;
  chord: Chord;
  endTurn(): Promise<void>;
}

export class Workers {
  constructor(private readonly parts: Parts) {}

  async handOver(background: Background, options: GoalOptions): Promise<void> {
    const { host, current, resuming, chord, endTurn } = this.parts;
    const engine = current.requireOpen();
    const { goal, person } = engine;
    if (goal.status === "review") throw new GoalError(`The goal waits for your review. ${chord("audit")} opens it.`);
    person.amend({ options: { ...options, workers: workersFor(background, options, goal.settings) } });
    if (goal.status === "active" && !goal.delegated) {
      const inPass = goal.progress.passState !== "none";
      person.pause("handing-over", "going to workers");
      if (inPass) {
        // The running turn would go on spending, and editing the files that the workers are about to copy.
        await endTurn();
        await within(LAST_CALL_MS, host.settled());
      }
    }
    engine.workers.delegate(true);
    await resuming.resume();
  }

  stop(): void {
    const { current, chord } = this.parts;
    const { goal, person } = current.requireOpen();
    if (goal.status !== "active") throw new GoalError("Nothing is running.");
    person.pause("stopped-by-person", `${chord("pause")} goes on${goal.delegated ? " from the workers' work" : ""}.`);
  }

  async takeBack(): Promise<void> {
    const { host, current, resuming } = this.parts;
    const { goal, person, display, workers } = current.requireOpen();
    if (goal.delegated) {
      person.pause("handing-over", "coming back from its workers");
      await host.settled();
      workers.delegate(false);
      display.warn(NO_PERMISSION, false);
      display.show({ workers: [] });
    }
    await resuming.resume();
  }
}

/** Runs a goal's workers beside the person's Copilot, with the permissions that it was started with. */
export async function runInBackground(engine: Engine, agent: Agent): Promise<void> {
  engine.display.warn(NO_PERMISSION, !agent.mayEdit);
  const { runWorkers } = await import("../../swarm/swarm");
  return runWorkers(engine, agent);
}

/** `given` holds the command's own options, and `standing` holds the goal's or the defaults. */
export function workersFor(background: Background, given: GoalOptions, standing: GoalOptions): number {
  const { workers = 1 } = standing;
  return given.workers ?? (background === "run" ? 1 : workers > 1 ? workers : DEFAULT_SWARM);
}

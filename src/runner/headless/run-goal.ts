import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { Engine } from "../../engine/engine";
import type { Activity } from "../../goal/activity";
import { stopFor } from "../../goal/causes";
import { GoalError } from "../../goal/errors";
import type { GoalDraft } from "../../goal/settings";
import type { GoalView } from "../../goal/view";
import { within } from "../../process/clock";
import { Host, type HostOptions } from "../host/host";
import { HeadlessLink } from "./headless-link";
import { markHeadless } from "./headless-mark";
import { reportProgress } from "./progress";

export interface RunOptions extends Pick<HostOptions, "agent" | "notify" | "onTake" | "runWorkers"> {
  goalId: string;
  /** Changes to the goal's terms, made before it goes on. */
  amendment?: Partial<GoalDraft>;
  /** The session to work in, in place of the goal's own. */
  sessionId?: string;
  /** Go on although a check cannot start or does not end. */
  despiteSetup?: boolean;
  /** Aborting pauses the goal. If the signal's reason is text, it becomes the goal's. */
  signal: AbortSignal;
  onStart?(engine: Engine): void | Promise<void>;
  onActivity?(activity: Activity): void;
  onProgress?(line: string): void;
}

/** An agent that has been told that the goal has stopped gets this long for its closing words. */
const CLOSING_WORDS_MS = 60_000;
/** Copilot leaves by itself after its last stop, unless background work keeps it. */
const EXIT_MS = 3000;

/** Runs a stored goal with no screen, to its outcome. */
export async function runGoal(options: RunOptions): Promise<GoalView> {
  const { agent, signal } = options;
  const launch = agent.prepareLaunch();
  const link = new HeadlessLink(agent, launch, () => host);
  const host: Host = await Host.start({ ...options, launch, link });
  host.on("activity", (activity) => options.onActivity?.(activity));

  try {
    const engine = await host.take(options.goalId);
    const { goal, record } = engine;
    markHeadless(record.dir);
    const interrupt = (): void => {
      engine.stop(stopFor("interrupted", typeof signal.reason === "string" ? signal.reason : "Interrupted."));
      link.interrupt();
    };
    signal.addEventListener("abort", interrupt);
    if (options.despiteSetup) engine.evidence.waiveSetupFaults();
    if (options.onProgress !== undefined) host.on("activity", reportProgress(record, options.onProgress));
    await options.onStart?.(engine);
    await begin(engine, options);
    if (signal.aborted) interrupt();
    if (goal.status === "active") host.useSession(options.sessionId ?? goal.sessionId ?? randomUUID());

    while (goal.status === "active") await once(host, "change");
    if (goal.outcome !== "interrupted" && goal.outcome !== "cancelled") {
      await within(goal.outcome === "blocked" ? CLOSING_WORDS_MS : EXIT_MS, link.ended);
    }
    await link.close();
    // The checks may run once more after a stop. An interrupt then ends them, when the host closes.
    const interrupted = signal.aborted ? Promise.resolve() : once(signal, "abort");
    await (goal.outcome === "interrupted" ? host.settled() : Promise.race([host.settled(), interrupted]));
    await host.notified;
    signal.removeEventListener("abort", interrupt);
    return record.view();
  } finally {
    await link.close();
    await host.close();
  }
}

/** Brings the goal to where the loop can start, or leaves it stopped with the reason why not. */
async function begin(engine: Engine, { amendment, agent, runWorkers }: RunOptions): Promise<void> {
  const { goal, person, workers } = engine;
  if (amendment !== undefined) person.amend(amendment);
  const wantsWorkers = goal.settings.workers > 1 || (goal.delegated && amendment?.options?.workers === undefined);
  workers.delegate(wantsWorkers && runWorkers !== undefined);
  await person.resumeIfPossible();
  try {
    agent.requireInstalled(goal.cwd);
  } catch (error) {
    if (!(error instanceof GoalError)) throw error;
    engine.stop(stopFor("copilot-missing", error.message));
  }
}

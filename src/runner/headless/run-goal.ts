import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { prepareLaunch } from "../../agent/copilot/launch";
import { locateCopilot } from "../../agent/copilot/locate";
import type { Engine } from "../../engine/engine";
import type { Activity } from "../../goal/activity";
import { GoalError } from "../../goal/errors";
import type { GoalDraft } from "../../goal/settings";
import type { GoalView } from "../../goal/view";
import { spentLimit } from "../../policy/limits";
import { keepTrail } from "../../trail/keep-trail";
import { Host } from "../host/host";
import { Children } from "../surroundings";
import { HeadlessLink } from "./headless-link";

export interface RunOptions {
  goalId: string;
  /** Changes to the goal's terms, made before it goes on. */
  amendment?: Partial<GoalDraft>;
  env: NodeJS.ProcessEnv;
  copilotArgs: readonly string[];
  /** The session to work in, in place of the goal's own. */
  sessionId?: string;
  /** Go on although a check cannot start or does not end. */
  despiteSetup?: boolean;
  notify?: string | null;
  /** Aborting pauses the goal; its reason, if text, is the goal's. */
  signal: AbortSignal;
  /** Called once, before anything happens to the goal. */
  onStart?(engine: Engine): void | Promise<void>;
  /** Given this, a goal that asks for several workers, or has had workers, is left to them. */
  runWorkers?(engine: Engine): Promise<void>;
  onActivity?(activity: Activity): void;
}

export interface RunResult {
  goal: GoalView;
  /** The baseline could not be taken, so nothing was started. */
  setupFault: boolean;
}

/** An agent that has been told that the goal has stopped gets this long for its closing words. */
const CLOSING_WORDS_MS = 60_000;
/** Copilot leaves by itself after its last stop, unless background work keeps it. */
const EXIT_MS = 3000;

/** Runs a stored goal with no screen, to its outcome. */
export async function runGoal(options: RunOptions): Promise<RunResult> {
  const { env, copilotArgs, notify, signal, runWorkers } = options;
  const children = new Children();
  const launch = prepareLaunch(env);
  const link: HeadlessLink = new HeadlessLink(() => {
    const { cwd, settings } = (host.engine as Engine).goal;
    const model = settings.builderModel === null ? [] : [`--model=${settings.builderModel}`];
    const args = [...launch.args, ...copilotArgs, ...model];
    return {
      copilot: locateCopilot(env, cwd),
      cwd,
      env: { ...env, ...launch.env },
      args,
      sessionId: host.sessionId ?? "",
    };
  }, children);
  const host: Host = await Host.start({
    launch,
    onTake: keepTrail,
    link,
    surroundings: { env, copilotArgs, children },
    notify,
    runWorkers,
  });
  link.host = host;
  host.on("activity", (activity) => options.onActivity?.(activity));

  try {
    const engine = await host.take(options.goalId);
    const { goal, record } = engine;
    const interrupt = (): void => {
      record.halt({
        outcome: "interrupted",
        reason: typeof signal.reason === "string" ? signal.reason : "Interrupted.",
      });
      link.interrupt();
    };
    signal.addEventListener("abort", interrupt);
    await options.onStart?.(engine);
    await begin(engine, options);
    if (signal.aborted) interrupt();
    if (goal.status === "active") host.useSession(options.sessionId ?? goal.sessionId ?? randomUUID());

    while (goal.status === "active") await once(host, "change");
    if (goal.outcome !== "interrupted" && goal.outcome !== "cancelled") {
      await within(goal.outcome === "blocked" ? CLOSING_WORDS_MS : EXIT_MS, link.ended);
    }
    await link.close();
    await host.settled();
    signal.removeEventListener("abort", interrupt);
    return { goal: record.view(), setupFault: engine.setupFault !== null };
  } finally {
    await link.close();
    await host.close();
  }
}

/** Brings the goal to where the loop can start, or leaves it stopped with the reason why not. */
async function begin(engine: Engine, options: RunOptions): Promise<void> {
  const { amendment, despiteSetup, env } = options;
  const { goal, record, person } = engine;
  engine.despiteSetup = despiteSetup ?? false;
  if (amendment !== undefined) person.amend(amendment);
  const asked = goal.settings.workers > 1 || (goal.delegated && amendment?.options?.workers === undefined);
  const toWorkers = asked && options.runWorkers !== undefined;
  if (toWorkers !== goal.delegated) record.append({ type: "delegated", toWorkers });
  // More passes cannot settle what only a person can, and a scheduled run would pay for them each time.
  if (goal.status === "review") return;
  const limit = spentLimit(goal);
  if (limit !== undefined) {
    record.append(limit);
    return;
  }
  await person.resume();
  try {
    locateCopilot(env, goal.cwd);
  } catch (error) {
    if (!(error instanceof GoalError)) throw error;
    record.halt({ outcome: "error", reason: error.message });
  }
}

/** Waits for `work`, but no longer than `ms`. */
export async function within(ms: number, work: Promise<void>): Promise<void> {
  const done = new AbortController();
  await Promise.race([work, sleep(ms, undefined, { signal: done.signal }).catch(() => {})]);
  done.abort();
}

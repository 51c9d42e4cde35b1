import { readFile } from "node:fs/promises";
import type { Agent } from "../agent/port";
import type { Engine } from "../engine/engine";
import { stopFor } from "../goal/causes";
import { messageOf } from "../goal/errors";
import type { GoalEvent } from "../goal/events";
import { isFinal, type Outcome } from "../goal/records";
import { redact } from "../goal/redact";
import { oneLine } from "../goal/text";
import { shownWait, type WorkerView } from "../goal/view";
import { workerDraft } from "../landing/copy-terms";
import { GoalInCopy } from "../landing/goal-in-copy";
import type { KeptPatch } from "../landing/kept-patches";
import { nextStep } from "../policy/next-step";
import { describeActivity, describeEvent } from "../runner/headless/progress";
import { runGoal } from "../runner/headless/run-goal";
import { replaceFile } from "../store/files";
import type { Copy } from "../workspace/copies/copy";
import { cleanUpWorker, recordSpend } from "./clean-up";
import { copyFolder, goalIdFile } from "./paths";
import type { SharedPasses } from "./shared-passes";

export interface SwarmLink {
  parent: Engine;
  agent: Agent;
  passes: SharedPasses;
  /** Each worker's first prompt carries this note, which the person wrote on the last work. */
  feedback: string | null;
  /** Makes one copy at a time, because each reads the index of the parent's latest snapshot. */
  copy(destination: string, signal: AbortSignal): Promise<Copy>;
  onChange(worker: Worker): void;
}

const LONGEST_DETAIL = 240;
const STATE_AFTER: Readonly<Record<Outcome, WorkerView["state"]>> = {
  achieved: "lost",
  review: "lost",
  stalled: "lost",
  blocked: "lost",
  error: "failed",
  exhausted: "stopped",
  interrupted: "stopped",
  cancelled: "stopped",
};

/** A worker is one headless Copilot that runs in a copy of the folder, under a goal of its own. */
export class Worker {
  readonly row: WorkerView;
  /** This is set only while the worker's own goal is running. */
  engine: Engine | null = null;
  fault: string | null = null;
  won = false;
  readonly #swarm: SwarmLink;
  readonly #stopped = new AbortController();
  #pass: number | undefined;
  #inCopy: GoalInCopy | undefined;

  constructor(name: string, swarm: SwarmLink) {
    this.row = { name, state: "starting", passes: 0, credits: 0, detail: "copying the files" };
    this.#swarm = swarm;
  }

  /** Runs the worker until it stops, starting from its `earlier` work, then cleans up. It never rejects. */
  async run(earlier: KeptPatch | undefined): Promise<KeptPatch | null> {
    const { parent, passes } = this.#swarm;
    try {
      await this.#work(earlier);
    } catch (error) {
      if (!this.#stopped.signal.aborted) this.fault = redact(messageOf(error));
    }
    this.engine = null;
    passes.release(this.row.name);
    const work = await cleanUpWorker(parent, this.row.name, this.#swarm.agent);
    this.#showEnd(work);
    return work;
  }

  stop(reason: string): void {
    this.#stopped.abort(reason);
  }

  follow(event: GoalEvent): void {
    const { engine } = this;
    if (engine === null || isFinal(engine.goal.status)) return;
    const { goal, workers, person } = engine;
    const parent = this.#swarm.parent.goal;
    if (event.type === "amended" && this.#inCopy) person.amend(this.#inCopy.terms(workerDraft(parent)));
    if (event.type === "checkpoint" && event.by === "person") workers.takeBriefing(parent, event.items);
    if (event.type === "said") workers.takeWords(event);
    if (event.type === "resumed" && goal.status === "active") workers.takeFeedback(event.feedback);
  }

  show(change: Partial<WorkerView>): void {
    Object.assign(this.row, change, change.detail !== undefined && { detail: oneLine(change.detail, LONGEST_DETAIL) });
    this.#swarm.onChange(this);
  }

  async #work(earlier: KeptPatch | undefined): Promise<void> {
    const { goal, record, evidence } = this.#swarm.parent;
    const { signal } = this.#stopped;
    const copy = await this.#swarm.copy(copyFolder(record.dir, this.row.name), signal);
    const inCopy = new GoalInCopy(copy, this.#swarm.agent);
    this.#inCopy = inCopy;
    signal.throwIfAborted();
    const id = await inCopy.open(workerDraft(goal), { parent: goal.id });
    replaceFile(goalIdFile(record.dir, this.row.name), id);
    await runGoal({
      goalId: id,
      agent: inCopy.agent,
      despiteSetup: evidence.despiteSetup,
      signal,
      onStart: (engine) => this.#start(engine, inCopy, earlier),
      onActivity: (activity) => this.#showDetail(describeActivity(activity)),
    });
  }

  async #start(engine: Engine, inCopy: GoalInCopy, earlier: KeptPatch | undefined): Promise<void> {
    const { parent, feedback } = this.#swarm;
    const { record, person } = engine;
    this.engine = engine;
    record.on("event", (event) => this.#onEvent(event, engine));
    record.on("change", () => this.#watch(engine));
    person.amend(inCopy.terms(workerDraft(parent.goal)));
    engine.workers.startFrom(parent.goal);
    if (feedback !== null) engine.workers.takeFeedback(feedback);
    this.#stopped.signal.throwIfAborted();
    this.show({ detail: "running the checks before any work" });
    const patch = earlier?.patch;
    if (!patch) return;
    await inCopy.takeUp(engine, earlier.goal, async () => {
      const { applied } = await engine.project.applyPatch(await readFile(patch));
      if (!applied)
        parent.display.warn(
          `${earlier.name} starts afresh: its earlier work no longer fits the files. It is in ${patch}`,
        );
      return applied;
    });
  }

  #onEvent(event: GoalEvent, engine: Engine): void {
    const { goal } = engine;
    const { parent, passes } = this.#swarm;
    const { name } = this.row;
    try {
      if (event.type === "spent") recordSpend(parent, event, this.#pass);
      if (event.type === "pass-started") this.#pass = passes.begin(name);
    } catch (error) {
      parent.fail(error);
    }
    const goesOn =
      event.type === "pass-ended" && nextStep(goal, { lastMessage: "", canStartSession: true }).type === "prompt";
    if (goesOn && !passes.reserve(name)) engine.stop(stopFor("shared-pass-limit"));
    if (event.type === "pass-started") this.show({ state: "working", passes: goal.progress.passes, detail: "" });
    else this.#showDetail(describeEvent(event, goal));
  }

  #watch({ goal, record: { live } }: Engine): void {
    this.show({
      passes: goal.progress.passes,
      credits: goal.spend.credits,
      stuck: live.longWait?.call ? true : undefined,
    });
    this.#showDetail(
      shownWait(live)?.text ?? (live.inspecting === null ? undefined : "the Inspector is reading the work"),
    );
    for (const warning of live.warnings) this.#swarm.parent.display.warn(warning);
  }

  #showDetail(detail: string | undefined): void {
    if (detail !== undefined && this.engine?.goal.status === "active") this.show({ detail });
  }

  #showEnd(work: KeptPatch | null): void {
    const goal = work?.goal;
    const { signal } = this.#stopped;
    const detail = this.fault ?? (goal?.reason || String(signal.reason ?? "Its work could not be kept."));
    const state = this.fault !== null ? "failed" : this.won ? "won" : STATE_AFTER[goal?.outcome ?? "interrupted"];
    this.show({ state, detail, ...(goal && { credits: goal.spend.credits }) });
  }
}

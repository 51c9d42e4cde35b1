import { Mutex } from "async-mutex";
import type { Agent } from "../agent/port";
import type { Engine } from "../engine/engine";
import { sameTerms } from "../goal/carry-over";
import { stopFor } from "../goal/causes";
import { GoalError } from "../goal/errors";
import type { GoalEvent } from "../goal/events";
import { openItems } from "../goal/goal";
import { allowSideBySide } from "../landing/copy-terms";
import { hasPassed, type KeptPatch, keptPatches, patchesFolder } from "../landing/kept-patches";
import { applyWork, auditWork } from "../landing/land-in-folder";
import { limitReached } from "../policy/limits";
import type { Copy } from "../workspace/copies/copy";
import { cleanUpWorkers } from "./clean-up";
import { bestWork, stopOf } from "./outcome";
import { SharedPasses } from "./shared-passes";
import { type SwarmLink, Worker } from "./worker";

/** Runs workers on an active goal, and resolves once the goal has stopped and they have all ended. */
export async function runWorkers(parent: Engine, agent: Agent): Promise<void> {
  if (parent.goal.status === "active") await new Swarm(parent, agent).run();
}

/** A swarm starts the workers, holds them to the goal's limits, and lands the first work that passes. */
class Swarm {
  readonly #parent: Engine;
  readonly #signal: AbortSignal;
  readonly #link: SwarmLink;
  readonly #workers: Worker[] = [];
  readonly #running = new Map<Worker, Promise<void>>();
  readonly #works: KeptPatch[] = [];
  #earlier: KeptPatch[] = [];
  readonly #copying = new Mutex();
  #winner: Worker | null = null;
  #mayStartWorkers = false;

  constructor(parent: Engine, agent: Agent) {
    this.#parent = parent;
    this.#signal = parent.record.signal;
    this.#link = {
      parent,
      agent,
      passes: new SharedPasses(parent),
      feedback: parent.goal.prompting.feedback,
      copy: (destination, signal) => this.#copy(destination, signal),
      onChange: (worker) => this.#onWorkerChange(worker),
    };
  }

  async run(): Promise<void> {
    const { record, display, goal } = this.#parent;
    const onEvent = (event: GoalEvent): void => this.#onEvent(event);
    const stop = (): void => this.#stopAll(goal.reason);
    const stopCountingTime = this.#parent.spending.countTime(() => this.#enforceLimits());
    record.on("event", onEvent);
    this.#signal.addEventListener("abort", stop);
    try {
      display.show({ workers: [] });
      await this.#work();
    } catch (error) {
      if (!this.#signal.aborted) this.#parent.fail(error);
    }
    await this.#waitForWorkers();
    stopCountingTime();
    record.off("event", onEvent);
    this.#signal.removeEventListener("abort", stop);
    if (goal.outcome === null || goal.evidence.baseline === null) return;
    await this.#parent.session.noteIdle(0);
    // This rejects when the goal is resumed or closed meanwhile, and then the checks are no longer wanted.
    await this.#parent.session.checkAfterStop().catch(() => {});
  }

  async #work(): Promise<void> {
    const parent = this.#parent;
    await cleanUpWorkers(parent, this.#link.agent);
    this.#signal.throwIfAborted();
    await parent.evidence.prepare();
    this.#signal.throwIfAborted();
    this.#earlier = keptPatches(parent);
    // Work that passed earlier, but did not land because of a conflict or a pause, needs no more model calls.
    const passed = this.#earlier.find((work) => hasPassed(work) && sameTerms(work.goal, parent.goal));
    if (passed !== undefined && this.#link.feedback === null && (await this.#apply(passed)) === null) {
      return auditWork(parent, passed, this.#signal);
    }

    this.#mayStartWorkers = limitReached(parent.goal) === undefined;
    this.#adjustWorkers();
    await this.#waitForWorkers();
    this.#mayStartWorkers = false;
    this.#signal.throwIfAborted();
    const best = this.#works.find(({ name }) => name === this.#winner?.row.name) ?? bestWork(this.#works);
    return best === undefined ? this.#stopWithoutWinner() : this.#land(best);
  }

  /** Starts or stops workers to match the `workers` setting, as long as there are passes left. */
  #adjustWorkers(): void {
    const wanted = this.#parent.goal.settings.workers;
    allowSideBySide(wanted);
    for (const worker of this.#workers.slice(wanted)) worker.stop("Stopped: you asked for fewer workers.");
    while (this.#mayStartWorkers && this.#workers.length < wanted) {
      const name = `worker-${this.#workers.length + 1}`;
      if (!this.#link.passes.reserve(name)) break;
      const worker = new Worker(name, this.#link);
      this.#workers.push(worker);
      const running = worker.run(this.#earlier.find((work) => work.name === name)).then((work) => {
        if (work !== null) this.#works.push(work);
        this.#running.delete(worker);
      });
      this.#running.set(worker, running);
      this.#onWorkerChange(worker);
    }
  }

  async #waitForWorkers(): Promise<void> {
    while (this.#running.size > 0) await Promise.all(this.#running.values());
  }

  async #land(work: KeptPatch): Promise<void> {
    const passed = hasPassed(work);
    const worker = this.#workers.find(({ row }) => row.name === work.name);
    if (passed && !worker?.won) worker?.show({ state: "won", detail: "Its claim stood when the limit was reached." });
    const obstacle = await this.#apply(work);
    if (obstacle === null) return auditWork(this.#parent, work, this.#signal);
    const stands = passed ? "passed the audit" : "needs your review";
    const detail = `the work of ${work.name} ${stands}, but ${obstacle}. The patch is kept in ${work.patch}`;
    this.#parent.stop(stopFor("landing-conflict", detail));
  }

  #apply(work: KeptPatch): Promise<string | null> {
    this.#signal.throwIfAborted();
    return applyWork(this.#parent, work);
  }

  #stopWithoutWinner(): void {
    const { record, goal } = this.#parent;
    if (this.#winner !== null) {
      throw new GoalError(`${this.#winner.row.name} passed the audit, but ${record.live.warnings.at(-1)}`);
    }
    const faults = this.#workers.flatMap(({ fault }) => fault ?? []);
    const stop = stopOf(goal, this.#works, faults);
    const blockers = this.#works.flatMap((work) => openItems(work.goal, "blocker").map(({ text }) => text));
    if (stop.outcome === "blocked") this.#parent.workers.takeBlockers(blockers);
    const kept = keptPatches(this.#parent).length > 0 ? ` The work so far is kept in ${patchesFolder(record.dir)}` : "";
    this.#parent.stop({ ...stop, reason: stop.reason + kept });
  }

  #copy(destination: string, signal: AbortSignal): Promise<Copy> {
    return this.#copying.runExclusive(() => {
      signal.throwIfAborted();
      return this.#parent.project.placeCopy(destination, this.#parent.goal.settings, signal);
    });
  }

  #onWorkerChange(worker: Worker): void {
    if (this.#winner === null && worker.engine?.goal.status === "complete") {
      this.#winner = worker;
      worker.won = true;
      this.#stopAll(`Stopped: ${worker.row.name} passed the audit first.`);
    }
    this.#parent.display.show({ workers: this.#workers.map(({ row }) => ({ ...row })) });
  }

  #onEvent(event: GoalEvent): void {
    for (const worker of this.#workers) worker.follow(event);
    if (event.type === "amended") this.#adjustWorkers();
    if (event.type === "spent" || event.type === "amended") this.#enforceLimits();
    // A worker is being given the person's note, so the next swarm must not repeat it.
    if (event.type === "pass-started" && this.#parent.goal.prompting.feedback !== null)
      this.#parent.session.noteRestated();
  }

  /** A limit stops the workers but not yet the goal, because work that has already passed costs nothing to land. */
  #enforceLimits(): void {
    const { spending } = this.#parent;
    const limit = this.#mayStartWorkers ? spending.limitReached() : undefined;
    if (limit === undefined) return;
    this.#stopAll(limit.reason);
    spending.recordTime();
  }

  #stopAll(reason: string): void {
    this.#mayStartWorkers = false;
    for (const worker of this.#workers) worker.stop(reason);
  }
}

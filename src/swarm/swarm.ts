import { defaultMaxListeners } from "node:events";
import type { Engine } from "../engine/engine";
import { checkpointOf } from "../goal/checkpoint";
import { GoalError } from "../goal/errors";
import type { GoalEvent } from "../goal/events";
import type { SnapshotId } from "../goal/evidence";
import { currentSnapshot, openItems } from "../goal/goal";
import { limitReached } from "../policy/limits";
import { HEARTBEAT_MS, TICK_MS } from "../runner/loop/hosted-goal";
import { noteUnwatchedEdits } from "../trail/update-trail";
import { sameTerms } from "./carry-over";
import { keptWork, type Work } from "./kept-work";
import { applyWork, auditWork } from "./landing";
import { bestWork, hasPassed, stopOf } from "./outcome";
import { patchesFolder } from "./places";
import { retireAll } from "./retire";
import { SharedPasses } from "./shared-passes";
import { type Crew, Worker } from "./worker";

/** A worker's Copilot, its Inspector and its check each listen for our exit, and Node would warn of a leak. */
const EXIT_LISTENERS = 3;

/** Works on an active goal with workers, until it has stopped and they are all gone. For `Host`'s `runWorkers`. */
export async function runWorkers(parent: Engine): Promise<void> {
  if (parent.goal.status === "active") await new Swarm(parent).run();
}

/** One stretch of an active goal: hire the workers, hold them to its limits, and land the first work that passes. */
class Swarm {
  readonly #parent: Engine;
  readonly #signal: AbortSignal;
  readonly #crew: Crew;
  readonly #workers: Worker[] = [];
  readonly #running = new Map<Worker, Promise<void>>();
  readonly #works: Work[] = [];
  #earlier: Work[] = [];
  #copying: Promise<unknown> = Promise.resolve();
  #winner: Worker | null = null;
  #hiring = false;
  /** The folder as the swarm found it, until a worker's changes are in it. */
  #untouched: SnapshotId | null = null;

  constructor(parent: Engine) {
    this.#parent = parent;
    this.#signal = parent.record.signal;
    this.#crew = {
      parent,
      passes: new SharedPasses(parent),
      feedback: parent.goal.prompting.feedback,
      copy: (destination, signal) => this.#copy(destination, signal),
      onChange: (worker) => this.#onWorkerChange(worker),
    };
  }

  async run(): Promise<void> {
    const { record, goal } = this.#parent;
    const hear = (event: GoalEvent): void => this.#hear(event);
    const stop = (): void => this.#stopAll(goal.reason);
    const ticker = setInterval(() => this.#tick(), TICK_MS);
    record.on("event", hear);
    this.#signal.addEventListener("abort", stop);
    try {
      record.show({ workers: [] });
      await this.#work();
    } catch (error) {
      if (!this.#signal.aborted) record.fail(error);
    }
    await this.#untilAllGone();
    clearInterval(ticker);
    record.off("event", hear);
    this.#signal.removeEventListener("abort", stop);
    await this.#disownEdits();
    if (goal.outcome !== null && goal.times.closedAt === null && goal.evidence.baseline !== null)
      await this.#parent.rest(0);
  }

  async #work(): Promise<void> {
    const parent = this.#parent;
    await retireAll(parent);
    this.#signal.throwIfAborted();
    await parent.prepare();
    this.#signal.throwIfAborted();
    this.#untouched = currentSnapshot(parent.goal);
    this.#earlier = keptWork(parent);
    // Work that passed, and met a conflict or a pause on its way in, needs no more model calls.
    const passed = this.#earlier.find((work) => hasPassed(work) && sameTerms(work.goal, parent.goal));
    if (passed !== undefined && this.#crew.feedback === null && (await this.#apply(passed)) === null) {
      return auditWork(parent, passed, this.#signal);
    }

    this.#hiring = limitReached(parent.goal) === undefined;
    this.#staff();
    await this.#untilAllGone();
    this.#hiring = false;
    this.#signal.throwIfAborted();
    const best = this.#works.find(({ name }) => name === this.#winner?.row.name) ?? bestWork(this.#works);
    return best === undefined ? this.#giveUp() : this.#land(best);
  }

  /** Brings the number of workers to what the goal asks for, as far as its passes go. */
  #staff(): void {
    const wanted = this.#parent.goal.settings.workers;
    process.setMaxListeners(Math.max(process.getMaxListeners(), defaultMaxListeners + wanted * EXIT_LISTENERS));
    for (const worker of this.#workers.slice(wanted)) worker.stop("Stopped: you asked for fewer workers.");
    while (this.#hiring && this.#workers.length < wanted) {
      const name = `worker-${this.#workers.length + 1}`;
      if (!this.#crew.passes.book(name)) break;
      const worker = new Worker(name, this.#crew);
      this.#workers.push(worker);
      const running = worker.run(this.#earlier.find((work) => work.name === name)).then((work) => {
        if (work !== null) this.#works.push(work);
        this.#running.delete(worker);
      });
      this.#running.set(worker, running);
      this.#onWorkerChange(worker);
    }
  }

  async #untilAllGone(): Promise<void> {
    while (this.#running.size > 0) await Promise.all(this.#running.values());
  }

  async #land(work: Work): Promise<void> {
    const { record } = this.#parent;
    const passed = hasPassed(work);
    const worker = this.#workers.find(({ row }) => row.name === work.name);
    if (passed && !worker?.won) worker?.show({ state: "won", detail: "Its claim stood when the limit was reached." });
    const obstacle = await this.#apply(work);
    if (obstacle === null) return auditWork(this.#parent, work, this.#signal);
    const stands = passed ? "passed the audit" : "needs your review";
    record.halt({
      outcome: "blocked",
      reason: `Blocked: the work of ${work.name} ${stands}, but ${obstacle}. The patch is kept in ${work.patch}`,
    });
  }

  async #apply(work: Work): Promise<string | null> {
    await this.#disownEdits();
    this.#signal.throwIfAborted();
    const obstacle = await applyWork(this.#parent, work);
    if (obstacle === null) this.#untouched = null;
    return obstacle;
  }

  /** What changed in the folder while the workers were away is not theirs, so the trail must not commit it. */
  async #disownEdits(): Promise<void> {
    const parent = this.#parent;
    const from = this.#untouched;
    if (from === null || !parent.goal.settings.commit) return;
    await parent.evidence.between(() => noteUnwatchedEdits(parent, from, parent.goal.times.updatedAt - 1));
  }

  #giveUp(): void {
    const { record, goal } = this.#parent;
    if (this.#winner !== null) {
      throw new GoalError(`${this.#winner.row.name} passed the audit, but ${record.live.warnings.at(-1)}`);
    }
    const faults = this.#workers.flatMap(({ fault }) => fault ?? []);
    const { outcome, reason } = stopOf(goal, this.#works, faults);
    const blockers = this.#works.flatMap((work) => openItems(work.goal, "blocker").map(({ text }) => text));
    if (outcome === "blocked") record.append(checkpointOf(goal, { blockers }, "agent", null).event);
    const kept = keptWork(this.#parent).length > 0;
    record.halt({
      outcome,
      reason: kept ? `${reason} The work so far is kept in ${patchesFolder(record.dir)}` : reason,
    });
  }

  #copy(destination: string, signal: AbortSignal): Promise<void> {
    const copied = this.#copying.then(() => {
      signal.throwIfAborted();
      return this.#parent.project.copyTo(destination, signal);
    });
    this.#copying = copied.catch(() => {});
    return copied;
  }

  #onWorkerChange(worker: Worker): void {
    if (this.#winner === null && worker.engine?.goal.status === "complete") {
      this.#winner = worker;
      worker.won = true;
      this.#stopAll(`Stopped: ${worker.row.name} passed the audit first.`);
    }
    this.#parent.record.show({ workers: this.#workers.map(({ row }) => ({ ...row })) });
  }

  #hear(event: GoalEvent): void {
    for (const worker of this.#workers) worker.follow(event);
    if (event.type === "amended") this.#staff();
    if (event.type === "spent" || event.type === "amended") this.#enforceLimits();
    // The person's note is on its way to a worker, so the next swarm need not hear it again.
    if (event.type === "pass-started" && this.#parent.goal.prompting.feedback !== null)
      this.#parent.record.append({ type: "restated" });
  }

  #tick(): void {
    const { record, goal } = this.#parent;
    try {
      if (goal.status === "active" && Date.now() - goal.times.updatedAt >= HEARTBEAT_MS)
        record.append({ type: "heartbeat" });
      this.#enforceLimits();
    } catch (error) {
      record.fail(error);
    }
  }

  /** A limit stops the workers and not yet the goal, since a claim that already stands costs nothing to land. */
  #enforceLimits(): void {
    const { goal, record } = this.#parent;
    if (!this.#hiring) return;
    const limit = limitReached(goal, Math.min(Date.now() - goal.times.updatedAt, HEARTBEAT_MS));
    if (limit === undefined) return;
    this.#stopAll(limit.reason);
    record.append({ type: "heartbeat" });
  }

  #stopAll(reason: string): void {
    this.#hiring = false;
    for (const worker of this.#workers) worker.stop(reason);
  }
}

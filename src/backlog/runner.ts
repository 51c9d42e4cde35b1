import { setTimeout as sleep } from "node:timers/promises";
import { Mutex } from "async-mutex";
import type { Engine } from "../engine/engine";
import { conclusion } from "../goal/audit";
import { StopError } from "../goal/causes";
import { messageOf, UsageError } from "../goal/errors";
import type { Goal } from "../goal/goal";
import { redact } from "../goal/redact";
import { oneLine } from "../goal/text";
import { goalDir } from "../store/home";
import { ownerOf } from "../store/owner";
import type { Item } from "./backlog";
import { naturalEnding } from "./board";
import { agentIn, type Context, copyNamed, type RunItem } from "./context";
import type { Work } from "./events";
import { importChange, keepWork } from "./keep-work";
import { landItem } from "./land-item";
import { prepareGoal } from "./prepare-goal";
import { type Ending, hasAllItNeeds, MOST_MISSES, repeatedMiss, stepOf, stopsAll } from "./schedule";
import { Totals } from "./totals";

export interface Staffing {
  runItem: RunItem;
  jobs: number;
  /** With nothing left to do, wait for the person's requests until stopped. */
  stayOpen: boolean;
  signal: AbortSignal;
}

interface Job {
  stop: AbortController;
  done: Promise<void>;
}

/** How soon it notices what other processes did, such as a request or an approval. */
const POLL_MS = 250;
/** At a total limit, an accepted claim gets this long to be sealed, since that costs less than asking for it again. */
const SEALING_MS = 30_000;

/** One run of a backlog: starts what is ready, lands what completes, and holds it all to the totals. */
export class Runner {
  readonly #jobs = new Map<Item, Job>();
  /** When each item's goal last changed, as this run left it. It is taken up again only if the person has acted since. */
  readonly #leftAt = new Map<Item, number | undefined>();
  readonly #oneLanding = new Mutex();
  readonly #totals: Totals;
  #ending: Ending | undefined;
  #endedAt = 0;
  #usageError: UsageError | undefined;

  constructor(
    readonly context: Context,
    readonly staffing: Staffing,
  ) {
    this.#totals = new Totals(context);
  }

  /** Rejects with a `UsageError` if the person must change something first, once every item has stopped. */
  async run(): Promise<Ending> {
    const { journal } = this.context;
    try {
      for (;;) {
        journal.refresh();
        this.#totals.keepTime();
        this.#startReady();
        this.#enforce();
        if (this.#jobs.size === 0 && (this.#ending !== undefined || !this.staffing.stayOpen)) break;
        const polled = new AbortController();
        const poll = sleep(POLL_MS, undefined, { signal: polled.signal });
        await Promise.race([poll, ...[...this.#jobs.values()].map(({ done }) => done)]).finally(() => polled.abort());
        if (this.#jobs.size === 0) this.#totals.keepTime({ idle: this.staffing.stayOpen });
      }
    } finally {
      for (const { stop } of this.#jobs.values()) stop.abort("The backlog stopped on an error.");
      await Promise.allSettled([...this.#jobs.values()].map(({ done }) => done));
    }
    this.#totals.keepTime({ now: true });
    const natural = naturalEnding(journal.backlog);
    const ending = natural.outcome === "achieved" ? natural : (this.#ending ?? natural);
    journal.append({ type: "run-ended", ...ending });
    if (this.#usageError !== undefined) throw this.#usageError;
    return ending;
  }

  #startReady(): void {
    const { journal, goals } = this.context;
    const { backlog } = journal;
    for (const item of backlog.items.values()) {
      if (this.#jobs.size >= this.staffing.jobs) return;
      const goal = goals.of(item);
      const step = this.#jobs.has(item) ? "none" : stepOf(item, goal, backlog);
      if (step === "none" || !hasAllItNeeds(item, backlog) || !this.#isFree(item, goal)) continue;
      if (step === "run") this.#stopAtBounds();
      // Landing costs no credits, so only an interruption or an error holds it back.
      const isHeld = step === "run" || ["interrupted", "error"].includes(this.#ending?.outcome ?? "");
      if (this.#ending !== undefined && isHeld) continue;
      const stop = new AbortController();
      this.#jobs.set(item, { stop, done: this.#work(item, step, stop.signal).finally(() => this.#jobs.delete(item)) });
    }
  }

  #isFree(item: Item, goal: Goal | undefined): boolean {
    if (goal !== undefined && ownerOf(goalDir(this.context.journal.home, goal.id)) !== undefined) return false;
    if (!this.#leftAt.has(item) || item.retry) return true;
    return (
      (goal?.status === "active" || goal?.status === "complete") && this.#leftAt.get(item) !== goal.times.updatedAt
    );
  }

  /** These matter only when there is more to start. */
  #stopAtBounds(): void {
    const { backlog } = this.context.journal;
    this.#enforce();
    this.#end(this.#totals.limitReached());
    const cause = repeatedMiss(backlog);
    const reason = `Stopped: ${MOST_MISSES} items in a row did not land, for the same cause (${cause}).`;
    if (cause !== undefined) this.#end({ outcome: "review", reason });
  }

  #enforce(): void {
    const { journal, goals } = this.context;
    const { signal } = this.staffing;
    const stopped = signal.aborted ? String(signal.reason) : journal.backlog.stopAsked ? "Stopped by you." : undefined;
    if (stopped !== undefined) this.#end({ outcome: "interrupted", reason: stopped });
    const limit = this.#jobs.size > 0 ? this.#totals.limitReached() : undefined;
    this.#end(limit);
    // After a row of misses, the items that are running may finish.
    const reason = stopped ?? limit?.reason ?? (this.#ending?.outcome === "review" ? undefined : this.#ending?.reason);
    for (const [item, { stop }] of this.#jobs) {
      const goal = goals.of(item);
      const isSealing = goal?.status === "active" && goal.claim !== null && conclusion(goal) !== undefined;
      const mayFinish = goal?.status === "complete" || (isSealing && performance.now() - this.#endedAt < SEALING_MS);
      if (item.skipped) stop.abort("You skipped it.");
      else if (reason !== undefined && (stopped !== undefined || !mayFinish)) stop.abort(reason);
    }
  }

  #end(ending: Ending | undefined): void {
    if (ending === undefined || (this.#ending !== undefined && this.#ending.outcome !== "review")) return;
    this.#ending = ending;
    this.#endedAt = performance.now();
  }

  async #work(item: Item, step: "run" | "land", signal: AbortSignal): Promise<void> {
    const { context } = this;
    this.#leftAt.delete(item);
    try {
      if (step === "run") await this.#runGoal(item, signal);
      const goal = context.goals.of(item) as Goal;
      if (goal.status !== "complete") await this.#putAside(item, goal, signal);
      else if (!signal.aborted) await this.#oneLanding.runExclusive(() => landItem(context, item, goal, signal));
      if (item.failure !== null && item.fault === null) return;
    } catch (error) {
      if (!signal.aborted) this.#noteFault(item, error);
    }
    this.#leftAt.set(item, context.goals.of(item)?.times.updatedAt);
  }

  async #runGoal(item: Item, signal: AbortSignal): Promise<void> {
    const { context } = this;
    const goalId = await prepareGoal(context, item, signal);
    // Taking up a killed goal counts what its agent spent meanwhile.
    this.#enforce();
    signal.throwIfAborted();
    const copy = copyNamed(context, item.id);
    const onEngine = ({ goal, record }: Engine): void => {
      context.goals.live.set(goalId, goal);
      record.on("event", ({ type }) => void (type === "spent" && this.#enforce()));
    };
    const run = { key: item.key, goalId, cwd: copy.move.to, agent: agentIn(copy, context), signal, onEngine };
    await this.staffing.runItem(run).finally(() => context.goals.live.delete(goalId));
  }

  async #putAside(item: Item, goal: Goal, signal: AbortSignal): Promise<void> {
    const { context } = this;
    if (goal.cause === "check-setup") throw new StopError("check-setup", goal.reason);
    const ending = stopsAll(goal);
    this.#end(ending);
    this.#enforce();
    const change = await importChange(context, item, item.work as Work, goal);
    if (change.paths.length > 0) await keepWork(context, item, item.work as Work, change);
    if (ending === undefined && !signal.aborted && goal.outcome !== "interrupted")
      context.journal.append({ type: "not-landed", item: item.id, cause: goal.cause ?? "error", fault: null });
  }

  #noteFault(item: Item, error: unknown): void {
    const { journal, options } = this.context;
    const reason = redact(messageOf(error));
    const cause = error instanceof StopError && error.stop.cause === "check-setup" ? "check-setup" : "error";
    const shared = [...(options.check ?? []), ...(options.guard ?? [])];
    if (cause === "check-setup" && shared.some((command) => reason.includes(`\`${oneLine(command, 200)}\``)))
      this.#usageError ??= new UsageError(`${reason} To go on anyway, add --force.`);
    else if (error instanceof UsageError) this.#usageError ??= error;
    else journal.append({ type: "not-landed", item: item.id, cause, fault: { cause, reason } });
    if (this.#usageError !== undefined) this.#end({ outcome: "error", reason: this.#usageError.message });
  }
}

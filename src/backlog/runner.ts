import { setTimeout as sleep } from "node:timers/promises";
import type { Engine } from "../engine/engine";
import { SetupError } from "../goal/causes";
import { messageOf, UsageError } from "../goal/errors";
import type { Goal } from "../goal/goal";
import { redact } from "../goal/redact";
import { noCreditsWarning, reportsNoCredits } from "../policy/limits";
import { withForceHint } from "../policy/what-next";
import { goalDir } from "../store/home";
import { ownerOf } from "../store/owner";
import type { Item } from "./backlog";
import { naturalEnding } from "./board";
import { Bounds } from "./bounds";
import { type Context, placeOf, type RunItem } from "./context";
import { holdBranch } from "./hold-branch";
import { landItem } from "./land-item";
import { auditWhole } from "./plan/audit-whole";
import { auditedState, isAuditDue } from "./plan/verdict";
import { prepareGoal } from "./prepare-goal";
import { type Ending, hasAllItNeeds, stepOf, stopsAll } from "./schedule";
import { saveUnfinished } from "./side-branch";

export interface RunnerOptions {
  runItem: RunItem;
  jobs: number;
  /** With nothing left to do, wait for the person's requests until stopped. */
  stayOpen: boolean;
  signal: AbortSignal;
  onProgress?(text: string): void;
}

interface Job {
  stop: AbortController;
  done: Promise<void>;
}

/** How soon it notices what other processes did, such as a request or an approval. */
const POLL_MS = 250;
const CATCH_UP_MS = 2000;

/** One run of a backlog: starts what is ready, lands what completes, and holds it all to the totals. */
export class Runner {
  readonly #jobs = new Map<Item, Job>();
  /** When each item's goal last changed, as this run left it. It is taken up again only if the person has acted since. */
  readonly #leftAt = new Map<Item, number | undefined>();
  readonly #bounds: Bounds;
  #caughtUpAt = Number.NEGATIVE_INFINITY;
  #usageError: UsageError | undefined;
  /** What this run last asked the Inspector about, so that it asks once where no verdict comes. */
  #audited: string | undefined;

  constructor(
    readonly context: Context,
    readonly options: RunnerOptions,
  ) {
    this.#bounds = new Bounds(context, options.signal);
  }

  /** Rejects with a `UsageError` if the person must change something first, once every item has stopped. */
  async run(): Promise<Ending> {
    const { journal } = this.context;
    try {
      for (;;) {
        journal.refresh();
        this.#bounds.countTime();
        if (this.#jobs.size === 0) await this.#catchUpIfDue();
        this.#startReady();
        this.#enforce();
        if (this.#jobs.size === 0 && (await this.#auditIfDue())) continue;
        if (this.#jobs.size === 0 && (this.#bounds.ending !== undefined || !this.options.stayOpen)) break;
        const polled = new AbortController();
        const poll = sleep(POLL_MS, undefined, { signal: polled.signal });
        await Promise.race([poll, ...[...this.#jobs.values()].map(({ done }) => done)]).finally(() => polled.abort());
        if (this.#jobs.size === 0) this.#bounds.countTime({ idle: this.options.stayOpen });
      }
    } finally {
      for (const { stop } of this.#jobs.values()) stop.abort("The backlog stopped on an error.");
      await Promise.allSettled([...this.#jobs.values()].map(({ done }) => done));
    }
    this.#bounds.countTime({ now: true });
    const natural = naturalEnding(journal.backlog);
    const ending = natural.outcome === "achieved" ? natural : (this.#bounds.ending ?? natural);
    journal.append({ type: "run-ended", ...ending });
    if (this.#usageError !== undefined) throw this.#usageError;
    return ending;
  }

  /** Resolves with whether there was an audit, which may have added an item. */
  async #auditIfDue(): Promise<boolean> {
    const { journal } = this.context;
    const bounds = this.#bounds;
    if (!isAuditDue(journal.backlog) || this.#audited === auditedState(journal.backlog) || !bounds.allows("run"))
      return false;
    this.#audited = auditedState(journal.backlog);
    const stop = new AbortController();
    const limit = (): string | undefined => {
      bounds.checkTotals();
      return bounds.ending?.reason;
    };
    const audit = auditWhole(this.context, limit, stop.signal, this.options.onProgress).then(() => true);
    try {
      while (!(await Promise.race([audit, sleep(POLL_MS, false)]))) {
        journal.refresh();
        bounds.countTime();
        // The call that reaches the credits may be the verdict, so only a further tool call is refused for those.
        if (bounds.stopAsked() !== undefined || bounds.isOutOfTime()) stop.abort(limit());
      }
    } finally {
      stop.abort();
    }
    return true;
  }

  #startReady(): void {
    const { journal, goals } = this.context;
    const { backlog } = journal;
    for (const item of backlog.items.values()) {
      if (this.#jobs.size >= this.options.jobs) return;
      const goal = goals.of(item);
      const step = this.#jobs.has(item) ? "none" : stepOf(item, goal, backlog);
      if (step === "none" || !hasAllItNeeds(item, backlog) || !this.#isFree(item, goal)) continue;
      if (!this.#bounds.allows(step)) continue;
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

  #enforce(): void {
    // With nothing running, a total that has been reached is no reason for the run's end.
    if (this.#jobs.size > 0) this.#bounds.checkTotals();
    else this.#bounds.stopAsked();
    for (const [item, { stop }] of this.#jobs) {
      const reason = this.#bounds.reasonToStop(item);
      if (reason !== undefined) stop.abort(reason);
    }
  }

  async #work(item: Item, step: "run" | "land", signal: AbortSignal): Promise<void> {
    const { context } = this;
    this.#leftAt.delete(item);
    try {
      if (step === "run") await this.#runGoal(item, signal);
      const goal = context.goals.of(item) as Goal;
      if (goal.status !== "complete") await this.#putAside(item, goal, signal);
      else if (!signal.aborted) await this.#land(item, goal, signal);
      if (item.landed || (item.failure !== null && item.fault === null)) return;
    } catch (error) {
      if (!signal.aborted) this.#noteFault(item, error);
    }
    this.#leftAt.set(item, context.goals.of(item)?.times.updatedAt);
  }

  #land(item: Item, goal: Goal, signal: AbortSignal): Promise<void> {
    const { context } = this;
    const waiting = { signal, onProgress: this.options.onProgress };
    // Landings wait for each other all the time, so that is not reported. The person may drop the item meanwhile.
    return holdBranch(context, { signal }, async () =>
      item.skipped ? undefined : landItem(context, item, goal, waiting),
    );
  }

  /** Commits that wait for a branch that is checked out go onto it soon after the person has left it. */
  async #catchUpIfDue(): Promise<void> {
    const { context, options } = this;
    const isDue = performance.now() - this.#caughtUpAt > CATCH_UP_MS && this.#bounds.stopAsked() === undefined;
    if (!isDue || !context.journal.backlog.landed.some(({ queued }) => queued)) return;
    if (!(await context.branch.isCheckedOut())) await holdBranch(context, options, async () => {});
    this.#caughtUpAt = performance.now();
  }

  async #runGoal(item: Item, signal: AbortSignal): Promise<void> {
    const { context } = this;
    const goalId = await prepareGoal(context, item, signal);
    // Taking up a killed goal counts what its agent spent meanwhile.
    this.#enforce();
    signal.throwIfAborted();
    const { copy, agent } = placeOf(context, item);
    const onEngine = ({ goal, record, display }: Engine): void => {
      context.goals.live.set(goalId, goal);
      record.on("event", ({ type }) => {
        if (type !== "spent") return;
        this.#enforce();
        const isCapped = context.journal.backlog.totalCredits !== null;
        display.warn(noCreditsWarning("--total-credits", "--total-time"), isCapped && reportsNoCredits(goal));
      });
    };
    const run = { key: item.key, goalId, cwd: copy.root, agent, signal, onEngine };
    await this.options.runItem(run).finally(() => context.goals.live.delete(goalId));
  }

  async #putAside(item: Item, goal: Goal, signal: AbortSignal): Promise<void> {
    const { context } = this;
    if (goal.cause === "check-setup") throw new SetupError(goal);
    const ending = stopsAll(goal);
    this.#bounds.end(ending);
    this.#enforce();
    await saveUnfinished(context, item, goal);
    if (ending === undefined && !signal.aborted && goal.outcome !== "interrupted")
      context.journal.append({ type: "not-landed", item: item.id, cause: goal.cause ?? "error", fault: null });
  }

  #noteFault(item: Item, error: unknown): void {
    const { journal, options } = this.context;
    const reason = redact(messageOf(error));
    const cause = error instanceof SetupError ? "check-setup" : "error";
    const shared = [...(options.check ?? []), ...(options.guard ?? [])];
    if (error instanceof SetupError && shared.includes(error.check ?? ""))
      this.#usageError ??= new UsageError(withForceHint(reason));
    else if (error instanceof UsageError) this.#usageError ??= error;
    else journal.append({ type: "not-landed", item: item.id, cause, fault: { cause, reason } });
    if (this.#usageError !== undefined) this.#bounds.end({ outcome: "error", reason: this.#usageError.message });
  }
}

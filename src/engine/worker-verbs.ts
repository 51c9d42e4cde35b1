import { conclusion } from "../goal/audit";
import { agentReportOf, briefingFrom, observationsOf, wordsFrom } from "../goal/carry-over";
import { type Stop, stopFor } from "../goal/causes";
import { checkpointOf, liftBlockers } from "../goal/checkpoint";
import type { EventOf } from "../goal/events";
import type { CheckRun } from "../goal/evidence";
import type { Goal } from "../goal/goal";
import { isFinal, type QueueItem } from "../goal/records";
import { isWords } from "../goal/steering";
import type { EventWriter } from "./event-writer";

export class WorkerVerbs {
  readonly #writer: EventWriter;

  constructor(writer: EventWriter) {
    this.#writer = writer;
  }

  /** Leaves the goal to workers, or takes it back from them. */
  delegate(toWorkers: boolean): void {
    if (toWorkers !== this.#writer.goal.delegated) this.#writer.append({ type: "delegated", toWorkers });
  }

  /** Counts a worker's pass against the parent's limit. */
  countPass(worker: string): void {
    this.#writer.append({ type: "pass-started", worker });
  }

  /** A worker's changes have just been written to the folder. */
  noteLanded(): void {
    this.#writer.append({ type: "patched" });
  }

  /** Gives a new worker all that the parent knows. That includes its verdicts, so that none is asked for twice. */
  startFrom(parent: Goal): void {
    const { goal } = this.#writer;
    this.takeBriefing(parent, [...parent.items.values()]);
    this.#writer.append(...wordsFrom(parent));
    const verdicts = observationsOf(parent, goal).filter(({ type }) => type === "inspected");
    this.#writer.append(agentReportOf(parent, goal), ...verdicts);
  }

  /** Passes the person's notes and these queue items on to a worker. */
  takeBriefing(parent: Goal, items: readonly QueueItem[]): void {
    this.#writer.append(briefingFrom(parent, items, this.#writer.goal));
  }

  /** Passes on what the person has just said. The worker did not hear it, even if it was typed. */
  takeWords({ text, answers }: Pick<EventOf<"said">, "text" | "answers">): void {
    this.#writer.append({ type: "said", how: "told", text, answers });
  }

  /** Passes the person's note on to a worker. */
  takeFeedback(feedback: string | null): void {
    this.#writer.append({ type: "resumed", feedback });
  }

  /** Takes over what a worker reported and what was seen of its work, with check runs that should count here too. */
  takeWork(worker: Goal, runs: readonly CheckRun[] = []): void {
    const { goal } = this.#writer;
    const checked = runs.map((run) => ({ type: "checked", run }) as const);
    const summarised = { type: "summarised", summaries: worker.story.summaries } as const;
    this.#writer.append(agentReportOf(worker, goal), ...observationsOf(worker, goal), summarised, ...checked);
  }

  continueFrom(earlier: Goal): void {
    this.takeWork(earlier);
    this.#writer.append(...liftBlockers(this.#writer.goal), { type: "resumed", feedback: null });
    if (earlier.sessionId !== null) this.#writer.append({ type: "attached", sessionId: earlier.sessionId });
  }

  /** Passes on what the person told an earlier goal for the same work. */
  takeAnswers({ steering }: Goal): void {
    for (const entry of steering.filter(isWords))
      if (entry.kind !== "rejected") this.takeWords({ text: entry.text, answers: entry.answers });
  }

  takeBlockers(blockers: string[]): void {
    this.#writer.append(checkpointOf(this.#writer.goal, { blockers }, "agent", null).event);
  }

  /** Completes the parent if the audit holds on the landed work, and otherwise stops it with `otherwise`. */
  conclude(otherwise: Stop): void {
    const ending = conclusion(this.#writer.goal);
    if (ending?.type === "completed") this.#writer.append(ending);
    else this.#writer.stop(otherwise);
  }

  /** Closes the goal of a worker whose copy is being removed. */
  close(): void {
    const { status, reason } = this.#writer.goal;
    if (isFinal(status)) return;
    this.#writer.append({
      ...stopFor("cancelled"),
      reason: `${reason || "Its run was killed."} The worker has ended.`,
    });
  }
}

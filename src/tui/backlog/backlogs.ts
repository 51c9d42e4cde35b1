import type { Agent } from "../../agent/port";
import { UsageError } from "../../goal/errors";
import type { GoalDraft } from "../../goal/settings";
import type { GivenBacklog, ShellOptions } from "../options";
import type { PlanFlow, PlanFlowParts } from "./plan-flow";
import type { ShellBacklog, ShellBacklogParts } from "./shell-backlog";

/** The branch of a backlog that `/goal next` began. */
const NEXT: GivenBacklog = { branch: "goals/next", command: "goal-shell, then /goal next" };

/** Gives the shell its one backlog when that is first needed. Most shells have none, and never load its code. */
export class Backlogs {
  #backlog: ShellBacklog | null = null;

  #planFlow: PlanFlow | undefined;

  constructor(private readonly parts: ShellBacklogParts & PlanFlowParts) {}

  /** The agent of the item in the main pane. */
  get agent(): Agent | null {
    return this.#backlog?.pane.agent ?? null;
  }

  get isRunning(): boolean {
    return this.#backlog?.isRunning ?? false;
  }

  async start(given: GivenBacklog): Promise<void> {
    (await this.#open(given)).goOn();
  }

  /** Runs what follows `/goal next`. With nothing there, the backlog goes on from where it stopped. */
  async next(line: string): Promise<void> {
    const backlog = await this.#open(NEXT);
    if (line !== "") await backlog.add(line);
    else if (backlog.view.items.length > 0) backlog.goOn();
    else throw new UsageError("Give the objective too, as in: next Add a dark theme");
  }

  /** Rejects if the draft cannot be planned. Otherwise it resolves with the work, which opens dialogs. */
  async preparePlan(draft: GoalDraft, startAfterMs?: number): Promise<() => Promise<void>> {
    this.#requireIdle();
    const { PlanFlow } = await import("./plan-flow");
    this.#planFlow ??= new PlanFlow(this.parts, async (given) => {
      this.#requireIdle();
      await this.#backlog?.close();
      this.#backlog = null;
      await this.start(given);
    });
    return this.#planFlow.prepare(draft, startAfterMs);
  }

  async planAtOnce({ objective, startAfterMs }: NonNullable<ShellOptions["plan"]>): Promise<void> {
    await (await this.preparePlan({ objective, options: {} }, startAfterMs))();
  }

  #requireIdle(): void {
    if (this.isRunning) throw new UsageError("A backlog is running here. Add to it with: next OBJECTIVE");
  }

  /** Pauses its items, and resolves with what to print about it. */
  async close(): Promise<string> {
    return (await this.#backlog?.close()) ?? "";
  }

  async #open(given: GivenBacklog): Promise<ShellBacklog> {
    const { ShellBacklog } = await import("./shell-backlog");
    this.#backlog ??= new ShellBacklog(this.parts, given);
    return this.#backlog;
  }
}

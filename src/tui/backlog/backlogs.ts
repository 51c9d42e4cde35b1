import type { Agent } from "../../agent/port";
import { backlogsFolder } from "../../backlog/paths";
import { UsageError } from "../../goal/errors";
import type { GoalDraft } from "../../goal/settings";
import { namesIn } from "../../store/files";
import { stateHome } from "../../store/home";
import type { GivenBacklog, ShellOptions } from "../options";
import type { PlanFlow, PlanFlowParts } from "./plan-flow";
import type { ShellBacklog, ShellBacklogParts } from "./shell-backlog";

/** The branch of a backlog that `/goal next` began. */
const NEXT: GivenBacklog = { branch: "goals/next", command: "goal-shell, then /goal next" };

/** Gives the shell its one backlog when that is first needed. Most shells have none, and never load its code. */
export class Backlogs {
  #backlog: ShellBacklog | null = null;
  #onlyShown: ShellBacklog | undefined;

  #planFlow: PlanFlow | undefined;

  constructor(private readonly parts: ShellBacklogParts & PlanFlowParts) {}

  get agent(): Agent | null {
    return this.#backlog?.pane.agent ?? null;
  }

  get isRunning(): boolean {
    return this.#backlog?.isRunning ?? false;
  }

  async start(given: GivenBacklog): Promise<void> {
    (await this.#open(given)).goOn();
  }

  /** Shows the backlog that an earlier run left in this folder. Nothing of it runs until the person says so. */
  async showLeftHere(): Promise<void> {
    const { root, agent, panes, chord } = this.parts;
    const home = stateHome(agent.env);
    if (namesIn(backlogsFolder(home)).length === 0) return;
    const left = await (await import("../../backlog/left-here")).backlogLeftHere(home, root, agent.env);
    if (left === undefined || this.#backlog !== null) return;
    const { branch, reason } = left.view;
    if (left.root !== root) return panes.notice(`${reason} See \`goalctl backlog review\`.`);
    this.#onlyShown = await this.#open({ branch });
    this.#onlyShown.refresh();
    panes.notice(`${reason} ${chord("budget")} opens the board.`);
  }

  /** Runs what follows `/goal next`. With nothing there, the backlog goes on from where it stopped. */
  async next(line: string): Promise<void> {
    // A new item must not set off the rest of a list that the person has not taken up.
    if (line !== "" && this.#backlog === this.#onlyShown && !this.isRunning) await this.#putAway();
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
      await this.#putAway();
      await this.start(given);
    });
    return this.#planFlow.prepare(draft, startAfterMs);
  }

  async planAtOnce({ objective, startAfterMs }: NonNullable<ShellOptions["plan"]>): Promise<void> {
    await (await this.preparePlan({ objective, options: {} }, startAfterMs))();
  }

  async #putAway(): Promise<void> {
    await this.#backlog?.close();
    this.#backlog = null;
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

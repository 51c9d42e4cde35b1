import { join } from "node:path";
import type { Agent } from "../../agent/port";
import type { BacklogView } from "../../backlog/board";
import { Branch } from "../../backlog/branch";
import { runHeadless } from "../../backlog/headless";
import { ItemGoals } from "../../backlog/item-goals";
import { BacklogJournal } from "../../backlog/journal";
import { notifyOfEnd } from "../../backlog/notify";
import { backlogId } from "../../backlog/paths";
import { addItem, moveItem, readBoard, retryItem, skipItem } from "../../backlog/requests";
import { runBacklog } from "../../backlog/run-backlog";
import { parseGoalLine } from "../../config/goal-options";
import { messageOf, UsageError } from "../../goal/errors";
import type { GoalOptions } from "../../goal/settings";
import type { BoardSource, ItemAudit } from "../../panes/board-source";
import type { Panes } from "../../panes/panes";
import type { Host } from "../../runner/host/host";
import { stateHome } from "../../store/home";
import type { CopilotMoves } from "../copilot/moves";
import type { Chord } from "../goals/current-goal";
import type { GivenBacklog } from "../options";
import { bannerText, CANNOT_ASK, closingText } from "./backlog-text";
import { itemAudit } from "./item-audit";
import { ItemPane } from "./item-pane";

export interface ShellBacklogParts {
  root: string;
  agent: Agent;
  host: Host;
  moves: CopilotMoves;
  panes: Pick<Panes, "notice" | "setBanner" | "setBoard" | "showsBoard">;
  /** The label that the panes had before there was a backlog. */
  banner: string | undefined;
  chord: Chord;
  closing: AbortSignal;
  /** The config's options with the goal flags on top. */
  defaults(): Promise<GoalOptions>;
  notifyCommand(): string | null;
  callPerson(text: string): void;
}

/** Credits and other processes' changes reach an open board this soon. */
const REFRESH_MS = 500;

/** The shell's backlog. It runs until nothing more can land, and again whenever the person gives it more to do. */
export class ShellBacklog implements BoardSource {
  readonly pane: ItemPane;
  warnings: string[] = [];
  readonly #journal: BacklogJournal;
  readonly #goals: ItemGoals;
  readonly #timer: NodeJS.Timeout;
  readonly #stop = new AbortController();
  #view: BacklogView | undefined;
  #waitsFor: string | null = null;
  #fault: string | null = null;
  #running: Promise<void> | null = null;
  #hasNews = false;

  constructor(
    private readonly parts: ShellBacklogParts,
    private readonly given: GivenBacklog,
  ) {
    const { root, agent, panes } = parts;
    const onWait = (text: string | null): void => {
      if (text !== null && text !== this.#waitsFor) panes.notice(text);
      this.#waitsFor = text;
      this.#show();
    };
    this.#journal = new BacklogJournal(stateHome(agent.env), backlogId(root, given.branch));
    this.pane = new ItemPane({ ...parts, copies: join(this.#journal.dir, "copies"), onWait });
    this.#goals = new ItemGoals(this.#journal.home);
    this.#timer = setInterval(() => panes.showsBoard && this.#show(), REFRESH_MS).unref();
  }

  get view(): BacklogView {
    this.#view ??= readBoard(this.#journal, this.#goals);
    return this.#view;
  }

  get trouble(): string | null {
    return this.#waitsFor ?? this.#fault;
  }

  get isRunning(): boolean {
    return this.#running !== null;
  }

  async add(line: string): Promise<void> {
    const { root, agent, panes, chord } = this.parts;
    const { objective, options } = parseGoalLine(line);
    const { check: checks, require: requirements, ...others } = options;
    if (objective === "") throw new UsageError("Give the objective too: say what should be true when it is done.");
    if (Object.keys(others).length > 0)
      throw new UsageError("An item takes only --check and --require. Give other goal flags to goal-shell itself.");
    await Branch.open(root, this.given.branch, agent.env);
    const key = addItem(this.#journal, objective, { checks, requirements });
    panes.notice(`Added as item ${key}, to be committed on ${this.given.branch}. ${chord("budget")} opens the board.`);
    this.goOn();
  }

  skip(key: string): void {
    skipItem(this.#journal, key);
    this.#show();
  }

  retry(key: string): void {
    retryItem(this.#journal, key);
    this.goOn();
  }

  move(key: string, by: number): void {
    moveItem(this.#journal, key, by);
    this.#show();
  }

  audit(goalId: string): Promise<ItemAudit> {
    const { root, agent } = this.parts;
    // An agent of its own keeps the main pane's Copilot from being noted as this goal's.
    return itemAudit(goalId, agent.forCopy(root, agent.env), () => this.goOn());
  }

  /** Starts a run. One that is under way may be just ending, so it is followed by another if it leaves work. */
  goOn(): void {
    this.#hasNews = true;
    this.#running ??= this.#runWhileNeeded().finally(() => {
      this.#running = null;
      this.#show();
    });
    this.#show();
  }

  async close(): Promise<string> {
    clearInterval(this.#timer);
    this.#stop.abort("The shell was closed.");
    await this.#running;
    return closingText(readBoard(this.#journal), this.#fault);
  }

  async #runWhileNeeded(): Promise<void> {
    const { root, agent, panes, chord, defaults, notifyCommand, callPerson } = this.parts;
    this.#fault = null;
    try {
      const options = { ...(await defaults()), ...this.given.options };
      let view = await this.#run(options);
      while (this.#hasNews && view.outcome !== "interrupted") view = await this.#run(options);
      if (this.#stop.signal.aborted) return;
      panes.notice(`${view.reason} ${chord("budget")} opens the board.`);
      if (view.outcome !== "interrupted") callPerson(view.reason);
      const channels = { url: options.notifyUrl ?? null, command: notifyCommand(), cwd: root, env: agent.env };
      void notifyOfEnd(view, channels).then((faults) => this.warnings.push(...faults));
    } catch (error) {
      this.#fault = messageOf(error);
      panes.notice(this.#fault);
      callPerson(this.#fault);
    }
  }

  #run(options: GoalOptions): Promise<BacklogView> {
    const { root, agent, panes } = this.parts;
    const { given, pane } = this;
    const headless = runHeadless(() => {});
    this.#hasNews = false;
    return runBacklog({
      ...{ ...given, root, agent, options, signal: this.#stop.signal },
      onProgress: (text) => panes.notice(text),
      runItem: (item) => (pane.item === null ? pane.run(item) : headless(item)),
      onStart: (journal, found) => {
        const isNew = this.warnings.length === 0;
        this.warnings = !agent.mayEdit && (given.jobs ?? 1) > 1 ? [...found, CANNOT_ASK] : found;
        if (isNew && this.warnings.length > 0) panes.notice(this.warnings.join(" "));
        journal.on("event", ({ type }) => void (type !== "time-passed" && this.#show()));
        this.#show();
      },
    });
  }

  #show(): void {
    const { panes, banner } = this.parts;
    this.#view = undefined;
    panes.setBoard(this);
    panes.setBanner([banner, bannerText(this)].filter(Boolean).join(" · "));
  }
}

import { join } from "node:path";
import type { Agent } from "../../agent/port";
import type { BacklogView } from "../../backlog/board";
import { Branch } from "../../backlog/branch";
import { readCurrentBoard } from "../../backlog/follow-branch";
import { runHeadless } from "../../backlog/headless";
import { BacklogJournal } from "../../backlog/journal";
import { notifyOfEnd } from "../../backlog/notify";
import { backlogId } from "../../backlog/paths";
import { canGoOn } from "../../backlog/review-order";
import { runBacklog } from "../../backlog/run-backlog";
import { layFlags, NO_FLAGS, type RunFlags, readRunFlags } from "../../backlog/run-flags";
import { messageOf } from "../../goal/errors";
import type { GoalOptions } from "../../goal/settings";
import type { Panes } from "../../panes/panes";
import type { Host } from "../../runner/host/host";
import { stateHome } from "../../store/home";
import type { CopilotMoves } from "../copilot/moves";
import type { Chord } from "../goals/current-goal";
import type { GivenBacklog } from "../options";
import { bannerText, CANNOT_ASK, closingText } from "./backlog-text";
import { BoardActions } from "./board-actions";
import { ItemPane } from "./item-pane";

export interface ShellBacklogParts {
  root: string;
  agent: Agent;
  host: Host;
  moves: CopilotMoves;
  panes: Pick<Panes, "notice" | "openBoard" | "setBanner" | "setBoard" | "showsBoard">;
  /** The label that the panes had before there was a backlog. */
  banner: string | undefined;
  chord: Chord;
  closing: AbortSignal;
  /** The config's options with the goal flags on top. */
  defaults(): Promise<GoalOptions>;
  /** The flags that goal-shell was started with, which a later run of the backlog takes over. */
  flags: Pick<RunFlags, "options" | "agent">;
  notifyCommand(): string | null;
  callPerson(text: string): void;
}

/** Credits and other processes' changes reach an open board this soon. */
const REFRESH_MS = 500;

/** The shell's backlog. It runs until nothing more can land, and again whenever the person gives it more to do. */
export class ShellBacklog extends BoardActions {
  readonly pane: ItemPane;
  warnings: string[] = [];
  readonly #timer: NodeJS.Timeout;
  #waitsFor: string | null = null;
  #fault: string | null = null;
  #running: Promise<void> | null = null;
  #hasNews = false;

  constructor(
    private readonly parts: ShellBacklogParts,
    private readonly given: GivenBacklog,
  ) {
    const { root, agent, panes } = parts;
    // An agent of its own keeps the main pane's Copilot from being noted with the goals that the board acts on.
    super(new BacklogJournal(stateHome(agent.env), backlogId(root, given.branch)), agent.forCopy(root, agent.env));
    const onWait = (text: string | null): void => {
      if (text !== null && text !== this.#waitsFor) panes.notice(text);
      this.#waitsFor = text;
      this.refresh();
    };
    this.pane = new ItemPane({ ...parts, copies: join(this.journal.dir, "copies"), onWait });
    this.#timer = setInterval(() => panes.showsBoard && this.refresh(), REFRESH_MS).unref();
  }

  get trouble(): string | null {
    return this.#waitsFor ?? this.#fault;
  }

  get isRunning(): boolean {
    return this.#running !== null;
  }

  override async add(line: string): Promise<string> {
    const { root, agent, panes, chord } = this.parts;
    await Branch.open(root, this.given.branch, agent.env);
    const key = await super.add(line);
    panes.notice(`Added as item ${key}, to be committed on ${this.given.branch}. ${chord("budget")} opens the board.`);
    return key;
  }

  /** Starts a run. One that is under way may be just ending, so it is followed by another if it leaves work. */
  goOn(): void {
    this.#hasNews = true;
    this.#running ??= this.#runWhileNeeded().finally(() => {
      this.#running = null;
      this.refresh();
    });
    this.refresh();
  }

  async close(): Promise<string> {
    clearInterval(this.#timer);
    await Promise.all([this.end("The shell was closed."), this.#running]);
    return closingText(await readCurrentBoard(this.journal, this.parts.agent.env), this.#fault);
  }

  async #runWhileNeeded(): Promise<void> {
    const { root, agent, panes, chord, defaults, notifyCommand, callPerson } = this.parts;
    this.#fault = null;
    try {
      const flags = this.#flags();
      const options = { ...(await defaults()), ...flags.options };
      let view = await this.#run(options, flags);
      while (this.#hasNews && view.outcome !== "interrupted") view = await this.#run(options, flags);
      if (this.stop.signal.aborted) return;
      const ending = [view.audit?.text, view.reason].filter(Boolean).join(" ");
      if (this.given.endsOnBoard) void panes.openBoard();
      else if (!panes.showsBoard) panes.notice(`${ending} ${chord("budget")} opens the board.`);
      if (view.outcome !== "interrupted") callPerson(ending);
      const channels = { url: options.notifyUrl ?? null, command: notifyCommand(), cwd: root, env: agent.env };
      void notifyOfEnd(view, channels).then((faults) => this.warnings.push(...faults));
    } catch (error) {
      this.#fault = messageOf(error);
      panes.notice(this.#fault);
      callPerson(this.#fault);
    }
  }

  #flags(): RunFlags {
    const { file, jobs, options } = this.given;
    const { flags } = this.parts;
    const given = { file, jobs, agent: flags.agent, options: { ...flags.options, ...options } };
    return layFlags(readRunFlags(this.journal.dir) ?? NO_FLAGS, given);
  }

  #run(options: GoalOptions, flags: RunFlags): Promise<BacklogView> {
    const { root, agent, panes } = this.parts;
    const { given, pane } = this;
    const headless = runHeadless(() => {});
    this.#hasNews = false;
    return runBacklog({
      ...{ ...given, root, agent, options, flags, jobs: flags.jobs, signal: this.stop.signal },
      onProgress: (text) => panes.notice(text),
      runItem: (item) => (pane.item === null ? pane.run(item) : headless(item)),
      onStart: (journal, found, notice) => {
        const isNew = this.warnings.length === 0;
        this.warnings = !agent.mayEdit && flags.jobs > 1 ? [...found, CANNOT_ASK] : found;
        const news = [notice ?? [], isNew ? this.warnings : []].flat();
        if (news.length > 0) panes.notice(news.join(" "));
        journal.on("event", ({ type }) => void (type !== "time-passed" && this.refresh()));
        this.refresh();
      },
    });
  }

  protected onWork(): void {
    if (this.isRunning || canGoOn(this.view)) this.goOn();
  }

  protected show(): void {
    const { panes, banner } = this.parts;
    panes.setBoard(this);
    panes.setBanner([banner, bannerText(this)].filter(Boolean).join(" · "));
  }
}

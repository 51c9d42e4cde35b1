import type { Agent } from "../../agent/port";
import type { BacklogView } from "../../backlog/board";
import type { Caller } from "../../backlog/caller";
import { answerItem, approveItem, rejectItem } from "../../backlog/decide-item";
import { dropItem } from "../../backlog/drop-item";
import { followBranch } from "../../backlog/follow-branch";
import { ItemGoals } from "../../backlog/item-goals";
import type { BacklogJournal } from "../../backlog/journal";
import { handMergeToAgent, type Merged, mergeBacklog } from "../../backlog/merge";
import { openPullRequest } from "../../backlog/pull-request";
import { addItem, moveItem, readBoard, retryItem, skipItem } from "../../backlog/requests";
import { type ItemDetail, showItem } from "../../backlog/show-item";
import { parseGoalLine } from "../../config/goal-line";
import { UsageError } from "../../goal/errors";
import { localEngine } from "../../integrations/requests/dispatch";
import type { BoardSource, ItemAudit } from "../../panes/board-source";
import { loadLog } from "../goals/load-log";

/** An open board is refreshed more often than git is worth asking. */
const FOLLOW_MS = 2000;

export abstract class BoardActions implements BoardSource {
  abstract readonly trouble: string | null;
  abstract readonly warnings: readonly string[];
  progress: string | null = null;
  protected readonly stop = new AbortController();
  readonly #goals: ItemGoals;
  readonly #underWay = new Set<Promise<unknown>>();
  #view: BacklogView | undefined;
  #followAfter = 0;

  constructor(
    protected readonly journal: BacklogJournal,
    private readonly agent: Agent,
  ) {
    this.#goals = new ItemGoals(journal.home);
  }

  abstract goOn(): void;

  protected abstract show(): void;

  protected abstract onWork(): void;

  get view(): BacklogView {
    this.#view ??= readBoard(this.journal, this.#goals);
    return this.#view;
  }

  detail(key: string): Promise<ItemDetail> {
    return showItem(this.#caller, key);
  }

  async audit(goalId: string): Promise<ItemAudit> {
    const reader = await localEngine(this.journal.home, goalId, this.agent.env);
    return { goal: reader.record.view(), actions: { loadDiff: (from, to) => reader.diff(from, to), loadLog } };
  }

  async add(line: string): Promise<string> {
    const { objective, options } = parseGoalLine(line);
    const { check: checks, require: requirements, ...others } = options;
    if (objective === "") throw new UsageError("Give the objective too: say what should be true when it is done.");
    if (Object.keys(others).length > 0)
      throw new UsageError("An item takes only --check and --require. Give other goal flags to goal-shell itself.");
    const key = addItem(this.journal, objective, { checks, requirements });
    this.refresh();
    this.onWork();
    return key;
  }

  skip(key: string): void {
    skipItem(this.journal, key);
    this.refresh();
  }

  retry(key: string): void {
    retryItem(this.journal, key);
    this.refresh();
    this.onWork();
  }

  move(key: string, by: number): void {
    moveItem(this.journal, key, by);
    this.refresh();
  }

  approve(key: string, note?: string): Promise<string> {
    return this.#decide((caller) => approveItem(caller, key, note));
  }

  reject(key: string, note: string, keepTests?: boolean): Promise<string> {
    return this.#decide((caller) => rejectItem(caller, key, note, keepTests));
  }

  answer(key: string, text: string): Promise<string> {
    return this.#decide((caller) => answerItem(caller, key, text));
  }

  async drop(key: string): Promise<string> {
    return (await this.#run((caller) => dropItem(caller, key))).text;
  }

  merge(squash: boolean): Promise<Merged> {
    return this.#run((caller) => mergeBacklog(caller, { squash }));
  }

  async handOverMerge(): Promise<string> {
    const { text } = await this.#run(handMergeToAgent);
    this.goOn();
    return text;
  }

  async openPullRequest(): Promise<string> {
    return (await this.#run(openPullRequest)).text;
  }

  refresh(): void {
    this.#view = undefined;
    this.show();
    if (performance.now() >= this.#followAfter && !this.stop.signal.aborted) this.#followBranch();
  }

  #followBranch(): void {
    this.#followAfter = Infinity;
    const following = followBranch(this.journal, this.agent.env).finally(() => {
      this.#followAfter = performance.now() + FOLLOW_MS;
      this.#underWay.delete(following);
      if (!this.stop.signal.aborted) this.refresh();
    });
    this.#underWay.add(following);
  }

  /** Ends whatever is under way, and resolves once it has put things back. */
  protected async end(reason: string): Promise<void> {
    this.stop.abort(reason);
    await Promise.allSettled(this.#underWay);
  }

  get #caller(): Caller {
    const onProgress = (line: string): void => {
      this.progress = line;
      this.show();
    };
    return { journal: this.journal, agent: this.agent, signal: this.stop.signal, onProgress };
  }

  async #decide(decision: (caller: Caller) => Promise<{ text: string }>): Promise<string> {
    const { text } = await this.#run(decision);
    this.onWork();
    return text;
  }

  async #run<Result>(action: (caller: Caller) => Promise<Result>): Promise<Result> {
    const running = action(this.#caller);
    this.#underWay.add(running);
    try {
      return await running;
    } finally {
      this.#underWay.delete(running);
      this.progress = null;
      this.refresh();
    }
  }
}

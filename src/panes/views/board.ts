import type { ItemView } from "../../backlog/board";
import { isToReview, needsPerson, reviewOrder } from "../../backlog/review-order";
import type { Key, ViewAction } from "../../config/keys";
import { isFinal } from "../../goal/records";
import type { BoardSource } from "../board-source";
import { Choice } from "../dialogs/choice";
import { Limits } from "../dialogs/limits";
import { Prompt, type PromptOptions } from "../dialogs/prompt";
import { BLANK, type Line, span, spare, wrap } from "../draw/lines";
import type { Page } from "../draw/page";
import { Layer, type LayerHost } from "../layer";
import { AuditReview } from "./audit-review";
import { chooseEnding } from "./board-ending";
import { boardHeader, boardNotes, findingsLines, standingLines } from "./board-lines";
import { itemList } from "./item-list";
import { ItemWork } from "./item-work";

/** A backlog's items, with those that need the person first, above the work of the selected one. The person decides on each here. */
export class Board extends Layer {
  readonly place = "side";
  override readonly outlastsGoal = true;
  private selectedKey: string | undefined;
  private readonly decided = new Set<string>();
  private work: ItemWork | undefined;
  private onlyDiff = false;
  private said = "";

  constructor(
    host: LayerHost,
    private readonly source: BoardSource,
  ) {
    super(host);
    const { items } = this;
    this.selectedKey = (
      items.find(needsPerson) ??
      items.find(({ status }) => status === "active") ??
      items.find(isToReview)
    )?.key;
  }

  draw(width: number): Page {
    const { source, items, selected } = this;
    const item = items[selected];
    const work = item && this.workOf(item);
    const above =
      this.onlyDiff && work
        ? []
        : [...(selected === 0 ? findingsLines(source, width) : []), ...(item ? standingLines(item, width) : [])];
    const body = [...above, ...(work?.lines(width, this.onlyDiff) ?? []), ...boardNotes(source, width)];
    const news = (this.busy ? source.progress : this.said) ?? "";
    return {
      header: [
        ...boardHeader(source, width),
        ...spare([BLANK]),
        ...itemList(items, selected, width, (at) => this.select(items[at])),
        ...spare([BLANK]),
      ],
      body: work?.marks.follow(body, this.scroll).lines ?? body,
      footer: [
        BLANK,
        ...(news === "" ? [] : wrap(news, width, { tone: "accent", lead: [span("› ", "accent")], maxLines: 8 })),
        ...this.footer(width, this.hints(item), "leave").slice(1),
      ],
    };
  }

  protected handle(_key: Key, action: ViewAction | undefined): void {
    const { items, selected } = this;
    const item = items[selected];
    this.said = "";
    if (action === "add") this.askForItem();
    else if (action === "limits") this.openLimits();
    else if (action === "finish") void this.offerEnding();
    else if (action === "pageUp" || action === "pageDown") this.scrollBy(action);
    else if (action === "nextMark" || action === "previousMark") this.work?.marks.move(action === "nextMark" ? 1 : -1);
    else if (action === "diff") {
      this.onlyDiff = !this.onlyDiff;
      this.scroll.top = 0;
    } else if (item !== undefined && !this.actOn(item, action)) {
      const next = items[this.step(selected, items.length, action)];
      if (next === item) this.scrollBy(action);
      else this.select(next);
    }
  }

  private actOn(item: ItemView, action: ViewAction | undefined): boolean {
    const { source } = this;
    const { key } = item;
    if (action === "select") this.openAudit(item);
    else if (action === "approve" && item.commit !== null) this.goPast(key, "");
    else if (action === "approve") this.decide(key, () => source.approve(key));
    else if (action === "approveWithNote" && item.commit === null)
      void this.ask(key, `Accept item ${key}`, "What should the receipt say of it?", (note) =>
        source.approve(key, note),
      );
    else if (action === "reject")
      void this.ask(
        key,
        `Send item ${key} back`,
        "What is still wrong? The agent gets this note and works on.",
        (note) => source.reject(key, note),
      );
    else if (action === "answer")
      void this.ask(key, `Answer item ${key}`, item.reason, (text) => source.answer(key, text));
    else if (action === "drop") void this.confirmDrop(item);
    else if (action === "strike") void this.attempt(async () => source.skip(key));
    else if (action === "retry") void this.attempt(async () => source.retry(key));
    else if (action === "moveUp" || action === "moveDown") {
      const by = action === "moveUp" ? -1 : 1;
      this.selectedKey = key;
      if (source.view.items[source.view.items.indexOf(item) + by]) void this.attempt(async () => source.move(key, by));
    } else return false;
    return true;
  }

  private hints(item: ItemView | undefined): Line[] {
    const when = (holds: boolean, ...hints: [ViewAction, string][]): Line[] =>
      holds ? hints.flatMap((hint) => this.hintFor(...hint)) : [];
    const { status, commit = null, goalId = null, next = null } = item ?? {};
    const isOpen = item !== undefined && commit === null && status !== "done-before";
    const hasWork = item !== undefined && isToReview(item) && (commit ?? goalId) !== null;
    return [
      ...when(status === "blocked" && goalId !== null, ["answer", "answer"]),
      ...when(
        hasWork,
        ["approve", "accept"],
        ["reject", "send back"],
        ["drop", "drop"],
        ["diff", this.onlyDiff ? "all" : "diff"],
      ),
      ...when(isOpen && next !== null && status !== "review", ["retry", "retry"]),
      ...when(
        isOpen && !hasWork && status !== "skipped",
        ["strike", "skip"],
        ["moveUp", "move up"],
        ["moveDown", "move down"],
      ),
      ...when(goalId !== null, ["select", "audit"]),
      ...this.arrowsHint("item"),
      ...when(hasWork, ["pageDown", "scroll"]),
      ...when(!hasWork, ["add", "add"]),
      ...when(this.host.goal !== null && !hasWork, ["limits", "limits"]),
      ...this.hintFor("finish", "finish"),
    ];
  }

  private get items(): ItemView[] {
    return reviewOrder(this.source.view);
  }

  private get selected(): number {
    return Math.max(
      0,
      this.items.findIndex(({ key }) => key === this.selectedKey),
    );
  }

  private select(item: ItemView | undefined): void {
    this.selectedKey = item?.key;
    this.scroll.top = 0;
  }

  private workOf(item: ItemView): ItemWork | undefined {
    const version = ItemWork.versionOf(item);
    if (version === undefined) this.work = undefined;
    else if (version !== this.work?.version && !this.busy)
      this.work = new ItemWork(version, this.source.detail(item.key), () => this.host.changed());
    return this.work;
  }

  private decide(key: string, decision: () => Promise<string>): void {
    this.selectedKey = key;
    void this.attempt(async () => this.goPast(key, await decision()));
  }

  /** Goes on to the next item that has had no decision, and after the last one to the ending. */
  private goPast(key: string, said: string): void {
    const { items, decided, source } = this;
    this.said = said;
    decided.add(key);
    const next = items.find((item) => isToReview(item) && !decided.has(item.key));
    if (next !== undefined) this.select(next);
    else if (source.view.outcome !== null && !this.closed) void this.offerEnding();
  }

  private async offerEnding(): Promise<void> {
    const work = await chooseEnding(this.host, this.source);
    if (work === undefined) return;
    await this.attempt(async () => {
      this.said = await work();
    });
  }

  /** The dialog stays up until the decision has been taken, so that a refusal loses nothing that was typed. */
  private async ask(
    key: string,
    title: string,
    question: string,
    decision: (text: string) => Promise<string>,
  ): Promise<void> {
    let said = "";
    const submit: PromptOptions["submit"] = async (text) => {
      said = await decision(text);
    };
    const prompt = new Prompt(this.host, { title, question, verb: "send", multiline: true, submit });
    this.host.open(prompt);
    if ((await prompt.result) !== null) this.goPast(key, said);
    this.host.changed();
  }

  private async confirmDrop({ key, title }: ItemView): Promise<void> {
    const choice = new Choice(this.host, {
      title: `Drop item ${key}?`,
      text: "The other items are retested without it. Its work is kept on a side branch.",
      details: [title],
      choices: [
        { value: true, label: "Drop it" },
        { value: false, label: "Keep it" },
      ],
    });
    this.host.open(choice);
    if (await choice.result) this.decide(key, () => this.source.drop(key));
  }

  private askForItem(): void {
    const question = "What should be true when it is done? You may add --check and --require.";
    const submit = (line: string): Promise<unknown> => this.source.add(line);
    this.host.open(new Prompt(this.host, { title: "Add to the backlog", question, verb: "add", submit }));
  }

  private openLimits(): void {
    const { goal } = this.host;
    if (goal !== null && !isFinal(goal.status)) this.host.open(new Limits(this.host, goal.settings));
    else this.error = "The limits are those of the goal in the main pane, and none is open there now.";
  }

  private openAudit({ key, goalId }: ItemView): void {
    const { host, source } = this;
    if (goalId === null) this.error = `Item ${key} has not started, so it has no audit yet.`;
    else if (goalId === host.goal?.id && host.goal.status === "active") host.open(new AuditReview(host));
    else {
      void this.attempt(async () => {
        const { goal, actions } = await source.audit(goalId);
        const approve = async (note?: string): Promise<void> => this.goPast(key, await source.approve(key, note));
        const reject = async (note: string, keepTests?: boolean): Promise<void> =>
          this.goPast(key, await source.reject(key, note, keepTests));
        if (!this.closed)
          host.open(new ItemReview(hostFor(goal, { ...host.actions, ...actions, approve, reject }, host)));
      });
    }
  }
}

class ItemReview extends AuditReview {
  override readonly outlastsGoal = true;
}

/** Makes a view show an item's goal, and act on it, in place of the goal in the main pane. */
function hostFor(goal: LayerHost["goal"], actions: LayerHost["actions"], host: LayerHost): LayerHost {
  return {
    ...{ goal, actions, bindings: host.bindings },
    open: (layer) => host.open(layer),
    remove: (layer) => host.remove(layer),
    notice: (text) => host.notice(text),
    changed: () => host.changed(),
  };
}

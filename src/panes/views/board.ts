import type { ItemView } from "../../backlog/board";
import type { Key, ViewAction } from "../../config/keys";
import { isFinal } from "../../goal/records";
import type { BoardSource, ItemAudit } from "../board-source";
import { Limits } from "../dialogs/limits";
import { Prompt } from "../dialogs/prompt";
import { clickable } from "../draw/lines";
import type { Page } from "../draw/page";
import { Layer, type LayerHost } from "../layer";
import { AuditReview } from "./audit-review";
import { boardHeader, boardNotes, itemRows } from "./board-lines";

/** Shows the items of a backlog. The person opens an item's audit here, and skips, retries, adds and moves items. */
export class Board extends Layer {
  readonly place = "side";
  override readonly outlastsGoal = true;
  private selectedKey: string | undefined;

  constructor(
    host: LayerHost,
    private readonly source: BoardSource,
  ) {
    super(host);
    const { items } = source.view;
    this.selectedKey = (items.find(({ status }) => status === "active") ?? items.find(({ next }) => next))?.key;
  }

  draw(width: number): Page {
    const { source, selected } = this;
    const { items } = source.view;
    const keyWidth = items.reduce((most, { key }) => Math.max(most, key.length), 0);
    const rows = items.flatMap((item, index) =>
      itemRows(item, { selected: index === selected, keyWidth, width }).map((line) =>
        clickable(line, () => {
          this.selectedKey = item.key;
        }),
      ),
    );
    const hints = [
      ...this.hintFor("select", "audit"),
      ...this.hintFor("strike", "skip"),
      ...this.hintFor("retry", "retry"),
      ...this.hintFor("moveUp", "move up"),
      ...this.hintFor("moveDown", "move down"),
      ...this.hintFor("add", "add"),
      ...this.hintFor("limits", "limits"),
    ];
    return {
      header: boardHeader(source, width),
      body: [...rows, ...boardNotes(source, width)],
      footer: this.footer(width, hints, "leave"),
    };
  }

  protected handle(_key: Key, action: ViewAction | undefined): void {
    const { source, selected } = this;
    const { items } = source.view;
    const item = items[selected];
    if (action === "add") this.askForItem();
    else if (action === "limits") this.openLimits();
    else if (item === undefined) return;
    else if (action === "select") this.openAudit(item);
    else if (action === "strike") void this.attempt(async () => source.skip(item.key));
    else if (action === "retry") void this.attempt(async () => source.retry(item.key));
    else if (action === "moveUp" || action === "moveDown") {
      const by = action === "moveUp" ? -1 : 1;
      this.selectedKey = item.key;
      if (items[selected + by] !== undefined) void this.attempt(async () => source.move(item.key, by));
    } else {
      const next = items[this.step(selected, items.length, action)];
      // Past the last item the keys scroll, which brings the notes into view.
      if (next === item) this.scrollBy(action);
      this.selectedKey = next?.key;
    }
  }

  private get selected(): number {
    const index = this.source.view.items.findIndex(({ key }) => key === this.selectedKey);
    return Math.max(0, index);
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
    else if (goalId === host.goal?.id) host.open(new AuditReview(host));
    else {
      void this.attempt(async () => {
        const audit = await source.audit(goalId);
        if (!this.closed) host.open(new ItemReview(hostFor(audit, host)));
      });
    }
  }
}

class ItemReview extends AuditReview {
  override readonly outlastsGoal = true;
}

/** Makes a view show an item's goal, and act on it, in place of the goal in the main pane. */
function hostFor({ goal, actions }: ItemAudit, host: LayerHost): LayerHost {
  return {
    goal,
    bindings: host.bindings,
    actions: { ...host.actions, ...actions },
    open: (layer) => host.open(layer),
    remove: (layer) => host.remove(layer),
    notice: (text) => host.notice(text),
    changed: () => host.changed(),
  };
}

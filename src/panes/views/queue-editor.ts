import type { Key, ViewAction } from "../../config/keys";
import type { QueueItem } from "../../goal/records";
import { Prompt } from "../dialogs/prompt";
import { BLANK, clickable, heading, type Line, muted, pointer, spaces, wrap } from "../draw/lines";
import type { Page } from "../draw/page";
import { Layer } from "../layer";
import { mark, TODO_MARKS } from "./marks";
import { itemLines } from "./queue-section";

export class QueueEditor extends Layer {
  readonly place = "side";
  private selectedId = this.items.find(({ state }) => state === "open")?.id;

  draw(width: number): Page {
    const { items, selected } = this;
    const todos = this.host.goal?.todos ?? [];
    const left = items.filter(({ state }) => state === "open").length;
    const rows = items.flatMap((item, index) => this.itemRows(item, index === selected, width));
    const hints = [
      ...this.hintFor("add", "add"),
      ...this.hintFor("strike", "strike"),
      ...this.hintFor("moveUp", "move up"),
      ...this.hintFor("moveDown", "move down"),
    ];
    return {
      header: [heading("QUEUE", [muted(`${left} left`)], width), BLANK],
      body: [
        ...(rows.length > 0 ? rows : [[muted("The queue is empty.")]]),
        ...(todos.length > 0 ? [BLANK, heading("COPILOT'S TODOS", [muted("read-only")], width)] : []),
        ...todos.flatMap(({ title, status }) => wrap(title, width, { lead: [spaces(2), mark(TODO_MARKS[status])] })),
      ],
      footer: this.footer(width, hints, "leave"),
    };
  }

  protected handle(_key: Key, action: ViewAction | undefined): void {
    const { actions } = this.host;
    const item = this.items[this.selected];
    if (action === "add") {
      const question = "What else must be done before the goal is complete?";
      const submit = (text: string): Promise<unknown> => actions.addItem(text);
      this.host.open(new Prompt(this.host, { title: "Add to the queue", question, verb: "add", submit }));
    } else if (action === "strike" && item) {
      if (item.state === "open") void this.attempt(() => actions.strikeItem(item.id));
      else this.error = `${item.id} is already ${item.state}.`;
    } else if (action === "moveUp" || action === "moveDown") this.move(action === "moveUp" ? -1 : 1);
    else {
      const next = this.items[this.step(this.selected, this.items.length, action)];
      // Past the last item the keys scroll, which brings Copilot's todos into view.
      if (next === item) this.scrollBy(action);
      this.selectedId = next?.id;
    }
  }

  private get items(): QueueItem[] {
    return this.host.goal?.queue ?? [];
  }

  private get selected(): number {
    const index = this.items.findIndex(({ id }) => id === this.selectedId);
    return Math.max(0, index);
  }

  private move(step: number): void {
    const order = this.items.map(({ id }) => id);
    const target = this.selected + step;
    if (target < 0 || target >= order.length) return;
    this.selectedId = order[this.selected];
    order.splice(target, 0, ...order.splice(this.selected, 1));
    void this.attempt(() => this.host.actions.reorderItems(order));
  }

  private itemRows(item: QueueItem, selected: boolean, width: number): Line[] {
    const { resolution } = item;
    const outcome = resolution ? [`${resolution.status}: ${resolution.resolution}`, ...resolution.evidence] : [];
    return [
      ...itemLines(item, width, [pointer(selected)], selected ? 12 : 2),
      ...outcome.flatMap((text) => wrap(text, width, { lead: [muted("    └ ")], tone: "muted", maxLines: 3 })),
    ].map((line) =>
      clickable(line, () => {
        this.selectedId = item.id;
      }),
    );
  }
}

import { basename } from "node:path";
import type { ListItem } from "../../backlog/lists/list";
import type { PlanDraft } from "../../backlog/plan/plan-draft";
import type { Key, ViewAction } from "../../config/keys";
import { plural } from "../../goal/text";
import { Prompt } from "../dialogs/prompt";
import { BLANK, heading, muted, spare, wrap } from "../draw/lines";
import { clamp, type Page } from "../draw/page";
import { Layer, type LayerHost } from "../layer";
import { askedLines, itemList } from "./item-list";

const FORM = 'The title, and under it a "- " line for each thing that must be true. "- after: 1" makes it need item 1.';

/** The board before a plan has started: the person edits and reorders its items, and starts it. */
export class PlanBoard extends Layer<true> {
  readonly place = "side";
  override readonly outlastsGoal = true;
  private selected = 0;

  /** `start` resolves with whether it has started. */
  constructor(
    host: LayerHost,
    private readonly draft: PlanDraft,
    private readonly start: () => Promise<boolean>,
  ) {
    super(host);
  }

  draw(width: number): Page {
    const { items, brief } = this.draft.list;
    this.selected = clamp(this.selected, 0, items.length - 1);
    const item = items[this.selected] as ListItem;
    const hints = [
      ...this.hintFor("select", "start"),
      ...this.hintFor("edit", "edit"),
      ...this.hintFor("add", "add"),
      ...this.hintFor("strike", "remove"),
      ...this.hintFor("moveUp", "move up"),
      ...this.hintFor("moveDown", "move down"),
    ];
    const notes = (brief?.notes ?? "").replace(/^(?:## |> ?)/gm, "");
    return {
      header: [
        heading("PLAN", [muted(`${plural(items.length, "item")} in ${basename(this.draft.path)}`)], width),
        ...wrap(brief?.objective ?? "", width, { bold: true, maxLines: 3 }),
        ...spare([BLANK]),
        ...itemList(items, this.selected, width, (at) => this.select(at)),
        ...spare([BLANK]),
      ],
      body: [
        heading(`ITEM ${item.key}`, [], width),
        ...wrap(item.title, width, { bold: true }),
        ...(item.details === "" ? [] : wrap(item.details.replace(/^> ?/gm, ""), width)),
        ...askedLines(item, width),
        ...(notes === "" ? [] : [BLANK, heading("FOR ALL ITEMS", [], width), ...wrap(notes, width)]),
      ],
      footer: this.footer(width, hints, "leave"),
    };
  }

  protected handle(_key: Key, action: ViewAction | undefined): void {
    const { draft, selected } = this;
    const count = draft.list.items.length;
    if (action === "select") void this.attempt(async () => (await this.start()) && this.close(true));
    else if (action === "edit" || action === "add") this.edit(action === "add" ? count : selected);
    else if (action === "strike") void this.attempt(async () => draft.remove(selected));
    else if (action === "moveUp" || action === "moveDown") {
      const by = action === "moveUp" ? -1 : 1;
      if (selected + by >= 0 && selected + by < count)
        void this.attempt(
          async () => draft.move(selected, by),
          () => this.select(selected + by),
        );
    } else if (action === "pageUp" || action === "pageDown") this.scrollBy(action);
    else this.select(this.step(selected, count, action));
  }

  private select(at: number): void {
    this.selected = at;
    this.scroll.top = 0;
  }

  private edit(place: number): void {
    const initial = this.draft.textOf(place);
    const submit = async (text: string): Promise<void> => {
      this.draft.edit(place, text);
      this.select(place);
    };
    const title = initial === "" ? "Add an item" : `Edit item ${place + 1}`;
    this.host.open(new Prompt(this.host, { title, question: FORM, verb: "save", multiline: true, initial, submit }));
  }
}

import { readTextFile } from "../../config/read-data";
import { GoalError, UsageError } from "../../goal/errors";
import type { ListItem, TaskList } from "../lists/list";
import { parseList } from "../lists/read-list";
import { itemTexts, type Plan, renderPlan, writePlan, writePlanText } from "./plan-file";

/** A plan that has not started. Its file is the plan, and each change goes there at once. */
export class PlanDraft {
  readonly path: string;
  list: TaskList;
  #written: string;

  constructor(
    private readonly plan: Plan,
    path: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {
    this.#written = renderPlan(plan);
    this.list = parseList(this.#written, "the plan");
    this.path = writePlan(plan, path, env);
  }

  /** Takes in what the person has changed in the file itself. Returns whether they have. */
  reload(): boolean {
    const text = readTextFile(this.path);
    this.list = parseList(text, this.path);
    return text !== this.#written;
  }

  /** An item as the person edits it: its title, and its bullets under it. */
  textOf(place: number): string {
    return (itemTexts(this.list.items)[place] ?? "").replace(/^- \[ \] /, "").replace(/^ {2}/gm, "");
  }

  /** A place past the last item adds one. */
  edit(place: number, text: string): void {
    const [title = "", ...under] = text.replace(/^[-*]\s*\[ ?\]\s*/, "").split("\n");
    const item = [`- [ ] ${title}`, ...under.map((line) => `  ${line}`.trimEnd())].join("\n");
    this.#save(itemTexts(this.list.items).toSpliced(place, 1, item));
  }

  remove(place: number): void {
    const { items } = this.list;
    const gone = items[place] as ListItem;
    if (items.length === 1) throw new GoalError("A plan needs an item. Edit this one, or leave the plan.");
    const needs = ({ after }: ListItem): string[] =>
      after.includes(gone.key) ? [...new Set([...after, ...gone.after])] : after;
    this.#save(itemTexts(items.toSpliced(place, 1).map((item) => ({ ...item, after: needs(item) }))));
  }

  /** Changes places with its neighbour, unless the later one needs the earlier. */
  move(place: number, by: 1 | -1): void {
    const { items } = this.list;
    const first = Math.min(place, place + by);
    const [earlier, later] = items.slice(first, first + 2) as [ListItem, ListItem];
    if (later.after.includes(earlier.key))
      throw new GoalError(`Item ${later.key} needs item ${earlier.key}. To change that, edit its "after:".`);
    this.#save(itemTexts(items.toSpliced(first, 2, later, earlier)));
  }

  #save(items: string[]): void {
    if (this.reload()) throw new GoalError(`You have edited ${this.path} itself, so make this change there too.`);
    const text = renderPlan(this.plan, items);
    try {
      this.list = parseList(text, "the plan");
    } catch (error) {
      throw error instanceof UsageError
        ? new UsageError(error.message.replace(/^the plan, line \d+: /, "In the plan, "))
        : error;
    }
    writePlanText(this.path, text, this.env);
    this.#written = text;
  }
}

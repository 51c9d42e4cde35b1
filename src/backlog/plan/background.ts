import planItem from "../../../config/prompts/plan-item.md?raw";
import { oneLine, shorten } from "../../goal/text";
import { asTyped } from "../../goal/typed-words";
import { fenced, fill, remark } from "../../prompts/template";
import type { Backlog, Item } from "../backlog";
import { isDone } from "../schedule";

const LONGEST_NOTES = 8000;
/** Of a long list, an item hears of this many before it and after it. */
const MOST_NEIGHBOURS = 15;

/** What an item's agent hears of the list around it: the objective, where the item stands in it, and the notes. */
export function placeInList(item: Item, { brief, items }: Backlog): string[] {
  const { objective, notes } = brief;
  const told = [
    item.group !== undefined && remark("itemGroup", { group: item.group }),
    notes !== "" && `${remark("listNotes")}\n${fenced("list-notes", shorten(asTyped(notes), LONGEST_NOTES))}`,
  ].filter((text) => text !== false);
  if (objective === null) return told;
  const all = [...items.values()].filter(({ origin }) => origin !== "removed");
  const place = all.indexOf(item);
  const rows = all.slice(Math.max(0, place - MOST_NEIGHBOURS), place + MOST_NEIGHBOURS + 1).map((each) => {
    const isLeftOut = each.skipped || each.mark === "put-off";
    const state = each === item ? "this item" : isDone(each) ? "done" : isLeftOut ? "left out" : "for another agent";
    return `${each.key}. ${oneLine(each.title, 200)} (${state})`;
  });
  const values = {
    key: item.key,
    objective: fenced("whole-objective", asTyped(objective)),
    items: fenced("plan", rows.join("\n")),
  };
  return [fill(planItem, values), ...told];
}

import type { ItemView } from "../../backlog/board";
import { formatCredits, listSome, oneLine } from "../../goal/text";
import { clickable, type Line, muted, pointer, spaces, span, spread, wrap } from "../draw/lines";
import { clamp } from "../draw/page";
import { type Mark, mark, STATUS_MARKS } from "./marks";

type Row = Pick<ItemView, "key" | "title"> & Partial<Pick<ItemView, "status" | "basis" | "credits">>;

const MARKS: Readonly<Record<ItemView["status"], Mark>> = {
  ...STATUS_MARKS,
  waiting: ["○", "muted"],
  skipped: ["–", "muted"],
  "done-before": ["✓", "muted"],
};
const WORDS: Partial<Record<ItemView["status"], string>> = { complete: "landed", "done-before": "ticked" };
const STATE_WIDTH = 9;
const BASIS_WIDTH = 10;
const CREDITS_WIDTH = 7;
/** In a narrower pane the basis is left to the selected item's details. */
const ROOM_FOR_BASIS = 56;
/** The rest of the screen is for the selected item. */
const MOST_ROWS = 7;

/** A row each for the items around the selected one. */
export function itemList(items: Row[], selected: number, width: number, select: (at: number) => void): Line[] {
  const first = clamp(selected - (MOST_ROWS >> 1), 0, Math.max(0, items.length - MOST_ROWS));
  const shown = items.slice(first, first + MOST_ROWS);
  const keyWidth = shown.reduce((most, { key }) => Math.max(most, key.length), 0);
  const rows = shown.map(({ key, title, status, basis, credits = 0 }, at) => {
    const [shape, tone] = MARKS[status ?? "waiting"];
    const isSelected = first + at === selected;
    const name = [
      pointer(isSelected),
      mark([shape, tone]),
      muted(`${key.padEnd(keyWidth)} `),
      span(oneLine(title, 200), "text", { bold: isSelected }),
    ];
    const rest = `${width >= ROOM_FOR_BASIS ? ` ${(basis ?? "").padEnd(BASIS_WIDTH)}` : ""}${(credits > 0 ? formatCredits(credits) : "").padStart(CREDITS_WIDTH)}`;
    const facts = status === undefined ? [] : [span((WORDS[status] ?? status).padEnd(STATE_WIDTH), tone), span(rest)];
    return clickable(spread(name, facts, width), () => select(first + at));
  });
  const place = `${first + 1} to ${first + shown.length} of ${items.length}`;
  return shown.length < items.length ? [...rows, [spaces(4), muted(place)]] : rows;
}

export function askedLines(
  { requirements, tasks, checks, after }: Pick<ItemView, "requirements" | "tasks" | "checks" | "after">,
  width: number,
): Line[] {
  const listed = (lead: string, texts: string[]): Line[] =>
    texts.flatMap((text) => wrap(text, width, { lead: [muted(lead)] }));
  return [
    ...listed("• ", requirements),
    ...listed("○ ", tasks),
    ...listed("check: ", checks),
    ...listed("after: ", after.length > 0 ? [listSome(after, 20)] : []),
  ];
}

import type { ItemView } from "../../backlog/board";
import { costText } from "../../backlog/report";
import { formatCredits, listSome, oneLine } from "../../goal/text";
import type { BoardSource } from "../board-source";
import { BLANK, heading, type Line, muted, pointer, spaces, span, spare, spread, wrap } from "../draw/lines";
import { type Mark, mark, STATUS_MARKS } from "./marks";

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

export function boardHeader({ view, trouble }: BoardSource, width: number): Line[] {
  return [
    heading("BACKLOG", [muted(costText(view))], width),
    ...(trouble === null ? wrap(view.reason, width, { maxLines: 3 }) : warningLines(trouble, width)),
    ...spare([BLANK, spread([muted("    Item")], [muted(columns("State", "Basis", "Credits", width))], width)]),
  ];
}

export function boardNotes({ warnings }: BoardSource, width: number): Line[] {
  return warnings.length === 0 ? [] : [BLANK, ...warnings.flatMap((warning) => warningLines(warning, width))];
}

/** One row for an item. The selected one also says why it is in its state, and on what proof it landed. */
export function itemRows(
  item: ItemView,
  { selected, keyWidth, width }: { selected: boolean; keyWidth: number; width: number },
): Line[] {
  const { key, title, status, basis, credits } = item;
  const [, tone] = MARKS[status];
  const name = [pointer(selected), mark(MARKS[status]), muted(`${key.padEnd(keyWidth)} `), span(oneLine(title, 200))];
  const facts = columns(WORDS[status] ?? status, basis ?? "", credits > 0 ? formatCredits(credits) : "", width);
  const row = spread(name, [span(facts.slice(0, STATE_WIDTH), tone), span(facts.slice(STATE_WIDTH))], width);
  if (!selected) return [row];
  const style = { lead: [spaces(4), muted("└ ")], tone: "muted", maxLines: 3 } as const;
  return [row, ...detailsOf(item).flatMap((text) => wrap(text, width, { ...style, lead: [...style.lead] }))];
}

function detailsOf({ reason, after, commit, proof, keptOn }: ItemView): string[] {
  return [
    reason,
    ...proof.slice(0, 4),
    commit !== null && `It was committed as ${commit.slice(0, 8)}.`,
    commit === null && after.length > 0 && `It comes after ${listSome(after)}.`,
    keptOn !== null && `Its work is kept on ${keptOn}.`,
  ].filter((text): text is string => Boolean(text));
}

function columns(state: string, basis: string, credits: string, width: number): string {
  const middle = width >= ROOM_FOR_BASIS ? ` ${basis.padEnd(BASIS_WIDTH)}` : "";
  return `${state.padEnd(STATE_WIDTH)}${middle}${credits.padStart(CREDITS_WIDTH)}`;
}

function warningLines(text: string, width: number): Line[] {
  return wrap(text, width, { tone: "warning", lead: [span("! ", "warning")], maxLines: 5 });
}

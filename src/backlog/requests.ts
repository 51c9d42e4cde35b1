// What the person can ask of a backlog, from any process. A running one follows within a moment.

import { UsageError } from "../goal/errors";
import { redact } from "../goal/redact";
import type { Item } from "./backlog";
import { type BacklogView, boardOf } from "./board";
import type { Listed } from "./events";
import { requireItem } from "./find-item";
import { ItemGoals } from "./item-goals";
import type { BacklogJournal } from "./journal";
import { checkList } from "./lists/check-list";
import { ListFault, type ListItem, newEntry } from "./lists/list";
import { newItemId } from "./match-items";
import { isWanted } from "./schedule";

interface AddedTerms {
  requirements?: string[];
  checks?: string[];
}

/** To read a board again and again, pass the same `goals` each time. */
export function readBoard(journal: BacklogJournal, goals: ItemGoals = new ItemGoals(journal.home)): BacklogView {
  const { isRunning } = journal;
  journal.refresh();
  return boardOf(journal.backlog, goals.of, isRunning, [...journal.problems]);
}

/** If the item is running, it is paused and its work is kept. */
export function skipItem(journal: BacklogJournal, key: string): void {
  journal.append({ type: "skipped", item: openItem(journal, key).id });
}

/** Takes up an item that was skipped or did not land. It goes on from its work so far. One of an earlier night starts over. */
export function retryItem(journal: BacklogJournal, key: string): void {
  journal.refresh();
  const item = requireItem(journal.backlog, key);
  journal.append({ type: "retried", item: item.doneEarlier ? item.id : openItem(journal, key).id });
}

/** Moves an item up (below 0) or down the list. It still waits for the items that it needs. */
export function moveItem(journal: BacklogJournal, key: string, by: number): void {
  journal.append({ type: "moved", item: openItem(journal, key).id, by });
}

/** Adds an item to the end, and returns its key. The commands are the person's, and so they run. */
export function addItem(journal: BacklogJournal, objective: string, terms: AddedTerms = {}): string {
  const added = additionOf(journal, objective, terms);
  journal.append(added);
  return added.listed.key;
}

export function additionOf(
  journal: BacklogJournal,
  objective: string,
  { requirements = [], checks = [] }: AddedTerms = {},
): { type: "added"; listed: Listed } {
  journal.refresh();
  const numbers = [...journal.backlog.items.values()].map(({ key }) =>
    Number(/^(?:was-)?\+(\d+)$/.exec(key)?.[1] ?? 0),
  );
  const key = `+${numbers.reduce((most, number) => Math.max(most, number), 0) + 1}`;
  const [title = "", ...details] = redact(objective).trim().split("\n");
  const entry = { ...newEntry(key, title, 1), details: details.join("\n").trim(), requirements, checks };
  try {
    return { type: "added", listed: { ...(checkList([entry])[0] as ListItem), id: newItemId() } };
  } catch (error) {
    throw error instanceof ListFault ? new UsageError(`The new ${error.message}`) : error;
  }
}

export function askToStop(journal: BacklogJournal): void {
  journal.append({ type: "stop-asked" });
}

function openItem(journal: BacklogJournal, key: string): Item {
  journal.refresh();
  const item = requireItem(journal.backlog, key);
  if (!isWanted(item)) throw new UsageError(`Item ${item.key} has landed, or the list no longer asks for it.`);
  return item;
}

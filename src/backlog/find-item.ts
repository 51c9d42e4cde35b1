import { GoalError, UsageError } from "../goal/errors";
import { listSome, oneLine } from "../goal/text";
import type { Backlog, Item } from "./backlog";
import { backlogsOf } from "./journal";

export function findItem({ items }: Backlog, key: string): Item | undefined {
  return [...items.values()].find((each) => each.key.toLowerCase() === key.toLowerCase());
}

export function requireItem(backlog: Backlog, key: string): Item {
  const item = findItem(backlog, key);
  if (item !== undefined) return item;
  const keys = [...backlog.items.values()].map((each) => each.key);
  throw new UsageError(`There is no item "${oneLine(key, 60)}". The items are ${listSome(keys, 20)}.`);
}

/** The item that has this key in the folder's running or latest backlog. There a small number can mean nothing else. */
export function itemHere(home: string, cwd: string, key: string): Item | undefined {
  const [latest] = backlogsOf(home, cwd);
  return latest && (/^\d{1,3}$/.test(key) ? requireItem : findItem)(latest.backlog, key);
}

export function goalIdOf({ key, work }: Item): string {
  if (work === null) throw new GoalError(`Item ${key} has not started here, so it has no goal yet.`);
  return work.goalId;
}

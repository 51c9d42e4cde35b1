import earlierItems from "../../config/prompts/backlog.md?raw";
import type { GoalDraft, GoalOptions } from "../goal/settings";
import { oneLine } from "../goal/text";
import { asTyped } from "../goal/typed-words";
import { fill } from "../prompts/template";
import { type Backlog, type Item, landedBefore } from "./backlog";
import { placeInList } from "./plan/background";

const MOST_TOLD = 5;

/** An item's terms. Whatever passed for a landed item is a guard, so that it cannot be broken or weakened. */
export function draftOf(item: Item, backlog: Backlog, options: GoalOptions): GoalDraft {
  const check = [...new Set([...(options.check ?? []), ...item.checks])];
  const earlier = passingOf(landedBefore(item, backlog));
  const guards = new Set([...(options.guard ?? []), ...earlier, ...(item.failure?.guards ?? [])]);
  const guard = [...guards].filter((command) => !check.includes(command) && command !== options.measure);
  const own = {
    ...{ check, guard, require: [...(options.require ?? []), ...item.requirements] },
    // The backlog sends one notification at its end.
    notifyUrl: null,
  };
  return {
    objective: [item.title, item.details].filter(Boolean).map(asTyped).join("\n\n"),
    options: { ...options, ...own },
  };
}

export function landedCommands({ landed }: Backlog): string[] {
  return passingOf(landed);
}

export function passingOf(items: readonly Item[]): string[] {
  return [...new Set(items.flatMap(({ landing }) => landing?.passing ?? []))];
}

/** Where the item stands, and what a few items before it did: those that it needs, then the latest. */
export function backgroundOf(item: Item, backlog: Backlog): string[] {
  const landed = landedBefore(item, backlog);
  const needed = landed.filter(({ id }) => item.after.includes(id));
  const told = new Set([...needed.reverse(), ...landed.toReversed()]);
  const lines = [...told].slice(0, MOST_TOLD).map(({ title, landing }) => {
    return fill(earlierItems, { title: oneLine(title, 100), summary: oneLine(landing?.summary ?? "", 240) });
  });
  return [...placeInList(item, backlog), ...lines];
}

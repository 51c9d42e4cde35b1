import earlierItems from "../../config/prompts/backlog.md?raw";
import copyRule from "../../config/prompts/swarm.md?raw";
import type { GoalDraft, GoalOptions } from "../goal/settings";
import { oneLine } from "../goal/text";
import { asTyped } from "../goal/typed-words";
import { movedCommands } from "../landing/copy-terms";
import { fill } from "../prompts/template";
import type { Copy } from "../workspace/copies/copy";
import type { Move } from "../workspace/copies/move";
import type { Backlog, Item } from "./backlog";
import { placeInList } from "./plan/background";

const MOST_TOLD = 5;

/** An item's terms. Whatever passed for a landed item is a guard, so that it cannot be broken or weakened. */
export function draftOf(item: Item, backlog: Backlog, options: GoalOptions, copy: Copy): GoalDraft {
  const check = [...new Set([...(options.check ?? []), ...item.checks])];
  const guards = new Set([...(options.guard ?? []), ...landedCommands(backlog), ...(item.failure?.guards ?? [])]);
  const guard = [...guards].filter((command) => !check.includes(command) && command !== options.measure);
  const own = {
    ...movedCommands({ ...options, check, guard }, copy.command),
    require: [...(options.require ?? []), ...item.requirements],
    // The backlog makes the commits, and sends one notification at its end.
    commit: false,
    notifyUrl: null,
  };
  return {
    objective: [item.title, item.details].filter(Boolean).map(asTyped).join("\n\n"),
    options: { ...options, ...own },
  };
}

export function landedCommands({ landed }: Backlog): string[] {
  return [...new Set(landed.flatMap(({ landing }) => landing?.passing ?? []))];
}

/** Where the item works, and what a few items before it did: those that it needs, then the latest. */
export function backgroundOf(item: Item, backlog: Backlog, move: Move): string[] {
  const { landed } = backlog;
  const needed = landed.filter(({ id }) => item.after.includes(id));
  const told = new Set([...needed.reverse(), ...landed.toReversed()]);
  const lines = [...told].slice(0, MOST_TOLD).map(({ title, landing }) => {
    return fill(earlierItems, { title: oneLine(title, 100), summary: oneLine(landing?.summary ?? "", 240) });
  });
  return [fill(copyRule, { copy: move.to, root: move.from }), ...placeInList(item, backlog), ...lines];
}

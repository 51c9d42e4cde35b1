// The person may edit or reorder a list between runs. An item that is still the same keeps its id, and so its work.
import { randomUUID } from "node:crypto";
import { distance } from "fastest-levenshtein";
import type { Item } from "./backlog";
import type { Listed } from "./events";
import { textHash } from "./hash";
import type { ListItem, TaskList } from "./lists/list";

/** Gives each item of the list an id: that of the earlier item that it is, or a new one. */
export function matchItems({ format, items }: TaskList, known: Iterable<Item>): Listed[] {
  const ids = new Map<ListItem, string>();
  const left = new Set(known);
  const pair = (item: ListItem, earlier: Item | undefined): void => {
    if (earlier !== undefined && left.delete(earlier)) ids.set(item, earlier.id);
  };
  const unmatched = (): ListItem[] => (left.size === 0 ? [] : items.filter((item) => !ids.has(item)));
  const matchBy = (nameOf: (item: ListItem) => string): void => {
    const byName = new Map<string, Item[]>();
    for (const earlier of [...left].reverse()) {
      const name = nameOf(earlier);
      if (byName.get(name)?.push(earlier) === undefined) byName.set(name, [earlier]);
    }
    for (const item of unmatched()) pair(item, byName.get(nameOf(item))?.pop());
  };

  if (format === "GitHub issues") {
    matchBy(({ key }) => key.replace(/^was-/, ""));
  } else {
    matchBy((item) => textHash({ ...item, id: "" }));
    matchBy(({ title }) => wordsOf(title).join(" "));
    const begun = [...left].filter(({ work }) => work !== null);
    for (const item of unmatched())
      pair(
        item,
        begun.find((earlier) => left.has(earlier) && isReworded(earlier, item)),
      );
  }
  const idOf = new Map(items.map((item) => [item.key, ids.get(item) ?? newItemId()]));
  const idsOf = (keys: string[]): string[] => keys.flatMap((key) => idOf.get(key) ?? []);
  return items.map((item) => ({ ...item, id: idOf.get(item.key) ?? "", after: idsOf(item.after) }));
}

export function newItemId(): string {
  return randomUUID().slice(-12);
}

/**
 * To take a new item for a landed one would drop it in silence, so there only a corrected spelling counts. An item that
 * has not landed is held to its new text anyway, and may differ more.
 */
function isReworded(earlier: Item, item: ListItem): boolean {
  const [before, now] = [wordsOf(earlier.title), wordsOf(item.title)];
  if (!earlier.landed)
    return now.filter((word) => before.includes(word)).length > Math.max(before.length, now.length) / 2;
  return before.length === now.length && before.every((word, at) => isRespelled(word, now[at] ?? ""));
}

function isRespelled(one: string, other: string): boolean {
  const sorted = (word: string): string => [...word].sort().join("");
  if (one === other) return true;
  if (!/^\p{L}{5,} \p{L}{5,}$/u.test(`${one} ${other}`) || one[0] !== other[0]) return false;
  return distance(one, other) <= (sorted(one) === sorted(other) ? 2 : 1);
}

function wordsOf(title: string): string[] {
  return title
    .normalize("NFKC")
    .toLowerCase()
    .split(/[\s`*_"'‘’“”,;:]+|[.!]$/)
    .filter(Boolean);
}

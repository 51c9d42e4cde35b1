// The person may edit or reorder a list between runs. An item that is still the same keeps its id, and so its work.
import { randomUUID } from "node:crypto";
import { distance } from "fastest-levenshtein";
import type { Item } from "./backlog";
import type { Listed } from "./events";
import { textHash } from "./hash";
import type { ListItem, TaskList } from "./lists/list";

/** These words do not tell one title from another. */
const COMMON_WORDS = new Set(
  "a add an and create fix for from implement in is it make of on the to update with write".split(" "),
);

/**
 * Gives each item of the list an id: that of the earlier item that it is, or a new one. To take a new item for a landed
 * one would drop it, and the reverse would pay twice, so a new item that may be a landed one says which it `resembles`.
 */
export function matchItems({ format, items }: TaskList, known: readonly Item[]): Listed[] {
  const ids = new Map<ListItem, string>();
  const left = new Set(known);
  const pair = (item: ListItem, earlier: Item | undefined): void => {
    if (earlier !== undefined && left.delete(earlier)) ids.set(item, earlier.id);
  };
  const unmatched = (): ListItem[] => (left.size === 0 ? [] : items.filter((item) => !ids.has(item)));
  const landedAndGone = (): Item[] => [...left].filter(({ landed, origin }) => landed && origin === "list");
  const resembled = new Map<ListItem, string>();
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
    for (const earlier of landedAndGone()) {
      const [item, ...others] = items.filter((each) => hasSameBody(earlier, each));
      const isOwn = others.length === 0 && !known.some((other) => other !== earlier && hasSameBody(earlier, other));
      if (item !== undefined && !ids.has(item) && isOwn && isRetitled(earlier, item)) pair(item, earlier);
    }
    const begun = [...left].filter(({ work, doneEarlier }) => work !== null || doneEarlier);
    for (const item of unmatched())
      pair(
        item,
        begun.find((earlier) => left.has(earlier) && isReworded(earlier, item)),
      );
    for (const earlier of landedAndGone())
      for (const item of unmatched()) if (mayBe(earlier, item)) resembled.set(item, earlier.title);
  }
  const idOf = new Map(items.map((item) => [item.key, ids.get(item) ?? newItemId()]));
  const idsOf = (keys: string[]): string[] => keys.flatMap((key) => idOf.get(key) ?? []);
  return items.map((item) => ({
    ...{ ...item, id: idOf.get(item.key) ?? "", after: idsOf(item.after) },
    ...(resembled.has(item) && { resembles: resembled.get(item) }),
  }));
}

export function newItemId(): string {
  return randomUUID().slice(-12);
}

function hasSameBody(one: ListItem, other: ListItem): boolean {
  const bodyOf = ({ details, requirements, tasks, checks }: ListItem): string =>
    [details, ...requirements, ...tasks, ...checks].join("\n").trim();
  return bodyOf(one) !== "" && bodyOf(one) === bodyOf(other);
}

/** For two items with a body that no other has. A check such as `npm test` says nothing unless it names the subject. */
function isRetitled(earlier: Item, item: ListItem): boolean {
  const { details, requirements, tasks, checks } = item;
  const shared = sharedWords(earlier, item);
  if (details !== "" || requirements.length + tasks.length > 0) return shared.length > 0 || earlier.key === item.key;
  const operands = checks.flatMap((check) => check.toLowerCase().split(/\s+/).slice(2));
  return shared.some((word) => operands.some((operand) => operand.includes(word)));
}

function mayBe(earlier: Item, item: ListItem): boolean {
  const shared = sharedWords(earlier, item).length;
  const fewest = Math.min(ownWords(earlier).length, ownWords(item).length);
  const isAlike = earlier.key === item.key ? shared > 0 || hasSameBody(earlier, item) : shared > fewest / 2;
  return isAlike || (shared > 0 && hasSameBody(earlier, item));
}

function sharedWords(one: ListItem, other: ListItem): string[] {
  const others = ownWords(other);
  return ownWords(one).filter((word) => others.includes(word));
}

function ownWords({ title }: ListItem): string[] {
  return [...new Set(wordsOf(title))].filter((word) => !COMMON_WORDS.has(word));
}

/** An item that has not landed is held to its new text anyway, so it may differ by more than a corrected spelling. */
function isReworded(earlier: Item, item: ListItem): boolean {
  const [before, now] = [wordsOf(earlier.title), wordsOf(item.title)];
  if (!earlier.landed && !earlier.doneEarlier)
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

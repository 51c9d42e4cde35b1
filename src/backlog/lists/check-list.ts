import { SIZE_LIMITS } from "../../goal/limits";
import { listSome, oneLine } from "../../goal/text";
import { type Entry, ListFault, type ListItem } from "./list";

const LONGEST_KEY = 200;
const MAX_DEPENDENCIES = 2_000_000;
/** The objective also holds a few lines about the backlog. */
const MAX_ITEM_CHARACTERS = SIZE_LIMITS.objective - 1000;

/** The items, once it is certain that each can become a goal and that there is an order to run them in. */
export function checkList(entries: Entry[]): ListItem[] {
  const byKey = new Map<string, Entry>();
  let dependencies = 0;
  for (const entry of entries) {
    entry.key = oneLine(entry.key);
    if (entry.key.length > LONGEST_KEY)
      throw new ListFault(entry.at, `this id has more than the limit of ${LONGEST_KEY} characters. Shorten it.`);
    if (byKey.has(entry.key.toLowerCase()))
      throw new ListFault(entry.at, `the id ${entry.key} is used a second time. Give each item its own.`);
    byKey.set(entry.key.toLowerCase(), entry);
    dependencies += entry.after.length;
    if (dependencies > MAX_DEPENDENCIES)
      throw new ListFault(entry.at, `the list has over ${MAX_DEPENDENCIES} dependencies. Split it.`);
  }
  const needs = new Map(entries.map((entry) => [entry, neededBy(entry, byKey)]));
  refuseCircles(needs);
  return entries.map((entry) => itemOf(entry, needs.get(entry) ?? []));
}

function neededBy(entry: Entry, byKey: Map<string, Entry>): Entry[] {
  const needed = new Set<Entry>();
  for (const key of entry.after) {
    const other = byKey.get(key.toLowerCase());
    if (other !== undefined && other.mark !== "cancelled") needed.add(other);
    else if (other === undefined && entry.mark === "open") {
      const problem = `item ${entry.key} needs "${oneLine(key, 60)}", which is not in the list`;
      const known = listSome([...byKey.values()].map((each) => each.key));
      throw new ListFault(entry.afterAt?.get(key) ?? entry.at, `${problem}. The items are ${known}.`);
    }
  }
  return [...needed];
}

/** Walks with a stack of its own, since a chain may be longer than the call stack allows. */
function refuseCircles(needs: Map<Entry, Entry[]>): void {
  const seen = new Map<Entry, "on-path" | "cleared">();
  for (const start of needs.keys()) {
    const path = [{ entry: start, next: 0 }];
    for (let top = path.at(-1); top !== undefined; top = path.at(-1)) {
      const { entry } = top;
      const needed = entry.mark === "open" ? needs.get(entry)?.[top.next++] : undefined;
      seen.set(entry, needed === undefined ? "cleared" : "on-path");
      if (needed === undefined) path.pop();
      else if (!seen.has(needed)) path.push({ entry: needed, next: 0 });
      else if (seen.get(needed) === "on-path") {
        const walked = path.map((step) => step.entry);
        throw circleFault([...walked.slice(walked.indexOf(needed)), needed]);
      }
    }
  }
}

function circleFault(circle: Entry[]): ListFault {
  const keys = circle.map(({ key }) => key);
  const written = circle.map((entry, step) => entry.afterAt?.get(keys[step + 1] ?? "")).find((at) => at !== undefined);
  const message = `these items wait for each other in a circle: ${listSome(keys, 12, " needs ")}. Take one dependency out.`;
  return new ListFault(written ?? (circle[0] as Entry).at, message);
}

function itemOf({ key, details, checks, group, at, ...entry }: Entry, needed: Entry[]): ListItem {
  const title = oneLine(entry.title);
  const mark = entry.mark === "open" || entry.mark === "done" ? entry.mark : "put-off";
  const [requirements = [], tasks = []] = [entry.requirements, entry.tasks].map((list) =>
    list.map((text) => text.trim()).filter(Boolean),
  );
  const overflows = (list: string[]): boolean =>
    list.length > SIZE_LIMITS.list || list.some(({ length }) => length > SIZE_LIMITS.entry);
  if (title === "") throw new ListFault(at, `item ${key} has no title. Give it one.`);
  if (
    mark === "open" &&
    (title.length + details.length > MAX_ITEM_CHARACTERS || [requirements, tasks].some(overflows))
  ) {
    const limits = `${MAX_ITEM_CHARACTERS} characters of text, and ${SIZE_LIMITS.list} criteria or sub-tasks of ${SIZE_LIMITS.entry} characters each`;
    throw new ListFault(at, `item ${key} is too long for one goal, which takes ${limits}. Split it.`);
  }
  return {
    key,
    title,
    details,
    requirements,
    tasks,
    checks,
    after: needed.map((each) => each.key),
    mark,
    ...(group && { group }),
  };
}

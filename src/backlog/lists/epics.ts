import { listSome, plural } from "../../goal/text";
import type { Entry, Reading } from "./list";

/** An epic is only a name for its parts. They wait for what it waits for, and what needs it needs them. */
export function withoutEpics(
  entries: Entry[],
  epics: Map<string, Entry>,
  parentOf: Map<string, string | undefined>,
): Pick<Reading, "items" | "warnings"> {
  const above = (key: string): Set<string> => {
    const found = new Set([key]);
    for (const each of found) found.add(parentOf.get(each) ?? key);
    return found;
  };
  const items = entries.filter(({ key }) => !epics.has(key));
  for (const item of epics.size === 0 ? [] : items) {
    const own = above(item.key);
    const inherited = [...own].flatMap((key) => epics.get(key)?.after.filter((other) => !above(other).has(key)) ?? []);
    const needed = new Set([...item.after, ...inherited]);
    for (const key of needed) {
      const epic = epics.get(key);
      if (epic === undefined || epic.mark === "done" || own.has(key)) continue;
      for (const other of epic.after) needed.add(other);
      for (const [part, parent] of parentOf) if (parent === key) needed.add(part);
    }
    item.after = [...needed].filter((key) => !epics.has(key) && key !== item.key);
    item.group = epics.get(parentOf.get(item.key) ?? "")?.title;
  }
  const open = [...epics.values()].filter(({ mark }) => mark === "open").map(({ key }) => key);
  const warning = `Left out ${plural(open.length, "epic")}, since an epic is done through its parts: ${listSome(open)}.`;
  return { items, warnings: open.length > 0 ? [warning] : [] };
}

import type { Entry } from "./list";

/** Makes each item need the group before it. An item joins the latest group where it may run beside it. */
export function putInSequence(items: Entry[], runsBeside: (item: Entry, group: Entry[]) => boolean): void {
  let needed: Entry[] = [];
  let group: Entry[] = [];
  let keys: string[] = [];
  for (const item of items.filter(({ mark }) => mark === "open" || mark === "done")) {
    if (group.length > 0 && !runsBeside(item, group)) {
      // A ticked task in the middle does not free the later ones from the open ones before it.
      const allDone = group.every(({ mark }) => mark === "done");
      needed = allDone ? [...needed.filter(({ mark }) => mark !== "done"), ...group] : group;
      keys = needed.map(({ key }) => key);
      group = [];
    }
    group.push(item);
    item.after = item.after.length === 0 ? keys : [...keys, ...item.after];
  }
}

import type { Outcome } from "../goal/records";
import type { Assignment, Audit, BacklogEvent, Failure, Fault, Landing, Listed, Terms } from "./events";
import type { Brief } from "./lists/list";

export interface Item extends Listed {
  /** `removed` was in an earlier version of the list. It is remembered so that its work is not paid for twice. */
  origin: "list" | "added" | "removed";
  work: Assignment | null;
  terms: Terms | null;
  kept: { commit: string; branch: string } | null;
  /** Set from when its work is sent back until it has a new goal. The reason is empty if only `notes` say why. */
  failure: Failure | null;
  timesSentBack: number;
  /** A reason for not landing that its goal does not show. */
  fault: Fault | null;
  landing: Landing | null;
  landed: boolean;
  /** It has landed, but its commit waits for the branch, which is checked out. */
  queued: boolean;
  /** Set while a landed item is worked on again. Its old commit is on the branch, after those of `before`. */
  rejected: { landing: Landing; before: Item[] } | null;
  /** What the person wants changed in its finished work. */
  notes: string[];
  /** Set once its commit has left the branch, until it has a new goal or lands again. */
  takenOff: Landing | null;
  /** It landed on an earlier night. */
  doneEarlier: boolean;
  /** What its finished goals cost, less what its open goal had cost before this night. */
  credits: number;
  skipped: boolean;
  /** The person set it aside with `drop`, and so needs no telling that it is off the branch. */
  dropped: boolean;
  retry: boolean;
}

export interface Backlog {
  id: string;
  root: string;
  branch: string;
  base: string;
  listHash: string;
  brief: Brief;
  /** Whether the latest run has the whole branch audited against the objective. */
  audits: boolean;
  audit: Audit | null;
  gapItems: number;
  /** What its planning and its audits cost. */
  credits: number;
  /** By id, in the order in which they run. */
  items: Map<string, Item>;
  /** In the order of their commits. */
  landed: Item[];
  command: string;
  options: string;
  totalCredits: number | null;
  totalTime: number | null;
  activeMs: number;
  /** The causes of the items that ended since one last landed. */
  misses: string[];
  stopAsked: boolean;
  /** Nothing is left of it but which items were done. */
  pruned: boolean;
  /** The latest merge by `backlog merge`, and the latest tip that `backlog pr` pushed. */
  merged: { commit: string; tip: string } | null;
  pushed: string | null;
  ending: { outcome: Outcome; reason: string; ranOut?: boolean } | null;
}

const NO_BRIEF: Brief = { objective: null, requirements: [], notes: "" };

export function newBacklog(id: string): Backlog {
  return {
    ...{ id, root: "", branch: "", base: "", listHash: "", items: new Map(), landed: [], command: "", options: "" },
    ...{ totalCredits: null, totalTime: null, activeMs: 0, misses: [], stopAsked: false, ending: null },
    ...{
      brief: NO_BRIEF,
      audits: true,
      audit: null,
      gapItems: 0,
      credits: 0,
      pruned: false,
      merged: null,
      pushed: null,
    },
  };
}

export function foldBacklog(backlog: Backlog, event: BacklogEvent): void {
  if ("item" in event) {
    const item = backlog.items.get(event.item);
    if (item !== undefined) Object.assign(item, changeTo(backlog, item, event));
    return;
  }
  const { type: _, ...fields } = event;
  if (event.type === "created") Object.assign(backlog, { root: event.root, branch: event.branch, base: event.base });
  if (event.type === "night-started") startNight(backlog, event);
  if (event.type === "pruned")
    Object.assign(backlog, { pruned: true, items: new Map(event.done.map((listed) => [listed.id, doneItem(listed)])) });
  if (event.type === "created") for (const item of backlog.items.values()) item.rejected = null;
  if (event.type === "listed") relist(backlog, event);
  if (event.type === "spent") backlog.credits += event.credits;
  if (event.type === "audited")
    Object.assign(backlog, { audit: event.audit, gapItems: backlog.gapItems + Number(event.addsItem) });
  if (event.type === "added") backlog.items.set(event.listed.id, newItem(event.listed, "added"));
  if (event.type === "time-passed") backlog.activeMs += event.ms;
  if (event.type === "caught-up") for (const item of backlog.landed) item.queued = false;
  if (event.type === "merged") backlog.merged = { commit: event.commit, tip: event.tip };
  if (event.type === "pushed") backlog.pushed = event.tip;
  if (event.type === "stop-asked") backlog.stopAsked = true;
  if (event.type === "run-ended") Object.assign(backlog, { ending: fields, misses: [] });
  if (event.type === "run-started")
    Object.assign(backlog, { audits: false }, fields, { stopAsked: false, ending: null });
}

function changeTo(backlog: Backlog, item: Item, event: Extract<BacklogEvent, { item: string }>): Partial<Item> {
  switch (event.type) {
    case "goal-opened":
      return { work: event.work, terms: event.terms, failure: null, fault: null, retry: false, takenOff: null };
    case "goal-resumed":
      return { terms: event.terms, fault: null, retry: false };
    case "work-kept":
      return { kept: { commit: event.commit, branch: event.branch } };
    case "not-landed":
      backlog.misses.push(event.cause);
      return { fault: event.fault, retry: false };
    case "sent-back":
      item.credits += event.credits;
      return { failure: event.failure, timesSentBack: item.timesSentBack + 1, landing: null };
    case "landing":
      return { landing: event.landing };
    case "landed": {
      backlog.landed.splice(landedBefore(item, backlog).length, 0, item);
      backlog.misses = [];
      const cleared = { fault: null, failure: null, rejected: null, takenOff: null, skipped: false, retry: false };
      return {
        ...cleared,
        notes: [],
        landed: true,
        queued: event.queued ?? false,
        credits: item.credits + event.credits,
      };
    }
    case "recommitted":
      Object.assign(committedAs(item) ?? {}, { commit: event.commit, basis: event.basis });
      return {};
    case "taken-off": {
      // An item that is being worked on again loses only its old commit.
      if (!item.landed) return { rejected: null };
      const { failure, goesBack } = event;
      return {
        takenOff: item.landing,
        ...unland(backlog, item),
        failure,
        skipped: !goesBack,
        dropped: false,
        retry: goesBack,
      };
    }
    case "rejected": {
      if (!item.landed || item.landing === null) return {};
      const earlier = backlog.landed.slice(0, backlog.landed.indexOf(item));
      // Those that are being worked on again have their commits there too.
      const again = [...backlog.items.values()].filter(({ rejected }) => rejected?.before.includes(item) === false);
      const before = [...earlier, ...again];
      const rejected = { landing: item.landing, before };
      return { ...unland(backlog, item), rejected, failure: { reason: "", output: "", guards: [] }, retry: true };
    }
    case "noted":
      return { notes: [...item.notes, event.note] };
    case "skipped":
      return { skipped: true, retry: false, dropped: event.dropped ?? false };
    case "retried":
      // It is to do without an item that was taken off the branch.
      item.after = item.after.filter((id) => !backlog.items.get(id)?.skipped || !backlog.items.get(id)?.takenOff);
      return { skipped: false, retry: true, fault: null, timesSentBack: 0, resembles: undefined, doneEarlier: false };
    case "moved": {
      const items = [...backlog.items.values()];
      const place = items.indexOf(item);
      items.splice(Math.max(0, place + event.by), 0, ...items.splice(place, 1));
      backlog.items = new Map(items.map((each) => [each.id, each]));
      return {};
    }
  }
}

/** Unfinished items keep their work, which lands on the new branch as it would on one that had moved. */
function startNight(backlog: Backlog, { base, spentBefore }: Extract<BacklogEvent, { type: "night-started" }>): void {
  const { id, root, branch, brief, command, options, totalCredits, totalTime } = backlog;
  const earlier = [...backlog.items.values()];
  Object.assign(backlog, newBacklog(id), { root, branch, base, brief, command, options, totalCredits, totalTime });
  for (const item of earlier) {
    if (item.merges !== undefined) continue;
    if (!item.landed) backlog.items.set(item.id, { ...item, rejected: null, credits: 0 - (spentBefore[item.id] ?? 0) });
    else if (item.origin === "list") backlog.items.set(item.id, doneItem(item));
  }
}

/** What the item's commit on the branch records, if it has one there. */
export function committedAs({ landed, landing, rejected }: Item): Landing | undefined {
  return (landed ? landing : rejected?.landing) ?? undefined;
}

/** The landed items whose commits will come before this one's. */
export function landedBefore({ rejected }: Item, { landed }: Backlog): Item[] {
  if (rejected === null) return [...landed];
  return landed.slice(0, landed.findLastIndex((each) => rejected.before.includes(each)) + 1);
}

function unland(backlog: Backlog, item: Item): Partial<Item> {
  backlog.landed = backlog.landed.filter((each) => each !== item);
  return { landed: false, queued: false, landing: null, timesSentBack: 0 };
}

function relist(
  backlog: Backlog,
  { items: list, hash, brief = NO_BRIEF }: Extract<BacklogEvent, { type: "listed" }>,
): void {
  if (brief.objective !== backlog.brief.objective) {
    Object.assign(backlog, { audit: null, gapItems: 0 });
    // Two plans may well both have an item called "Add the tests".
    if (backlog.brief.objective !== null) for (const item of backlog.items.values()) item.doneEarlier = false;
  }
  backlog.brief = brief;
  const earlier = backlog.items;
  backlog.listHash = hash;
  backlog.items = new Map();
  for (const listed of list) {
    const item = earlier.get(listed.id) ?? newItem(listed, "list");
    backlog.items.set(item.id, Object.assign(item, listed, { origin: "list" }));
  }
  for (const item of earlier.values()) {
    if (backlog.items.has(item.id) || (item.origin !== "added" && item.work === null)) continue;
    if (item.origin === "list") Object.assign(item, { origin: "removed", key: `was-${item.key}`, after: [] });
    backlog.items.set(item.id, item);
  }
}

function doneItem(listed: Listed): Item {
  return { ...newItem(listed, "list"), doneEarlier: true };
}

function newItem(listed: Listed, origin: Item["origin"]): Item {
  return {
    ...listed,
    ...{ origin, work: null, terms: null, kept: null, failure: null, timesSentBack: 0, fault: null },
    ...{ landing: null, landed: false, doneEarlier: false, credits: 0, skipped: false, retry: false },
    ...{ queued: false, rejected: null, takenOff: null, notes: [], dropped: false },
  };
}

/** Whether the journal already accounts for a branch that ends at `tip`. */
export function accountsFor({ landed, items }: Backlog, tip: string): boolean {
  return tip === landed.at(-1)?.landing?.commit && [...items.values()].every(({ takenOff }) => takenOff === null);
}

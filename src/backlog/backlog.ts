import type { Outcome } from "../goal/records";
import type { Audit, BacklogEvent, Failure, Fault, Landing, Listed, Terms, Work } from "./events";
import type { Brief } from "./lists/list";

export interface Item extends Listed {
  /** `removed` was in an earlier version of the list. It is remembered so that its work is not paid for twice. */
  origin: "list" | "added" | "removed";
  work: Work | null;
  terms: Terms | null;
  /** Its latest unlanded work, on a side branch. */
  kept: { commit: string; branch: string } | null;
  /** Set from when its work is sent back until it has a new goal. */
  failure: Failure | null;
  timesSentBack: number;
  /** A reason for not landing that its goal does not show. */
  fault: Fault | null;
  landing: Landing | null;
  landed: boolean;
  /** It landed on an earlier night. */
  doneEarlier: boolean;
  /** What its finished goals cost, less what its open goal had cost before this night. */
  credits: number;
  skipped: boolean;
  retry: boolean;
}

/** The state that a backlog's journal folds to. */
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
  /** How many items its audits have added. */
  gapItems: number;
  /** What its planning and its audits cost. */
  credits: number;
  /** By id, in the order in which they run. */
  items: Map<string, Item>;
  /** In the order of their commits. */
  landed: Item[];
  command: string;
  /** A hash of the latest run's goal flags. */
  options: string;
  totalCredits: number | null;
  totalTime: number | null;
  activeMs: number;
  /** The causes of the items that ended since one last landed. */
  misses: string[];
  stopAsked: boolean;
  /** Nothing is left of it but which items were done. */
  pruned: boolean;
  ending: { outcome: Outcome; reason: string; ranOut?: boolean } | null;
}

const NO_BRIEF: Brief = { objective: null, requirements: [], notes: "" };

export function newBacklog(id: string): Backlog {
  return {
    ...{ id, root: "", branch: "", base: "", listHash: "", items: new Map(), landed: [], command: "", options: "" },
    ...{ totalCredits: null, totalTime: null, activeMs: 0, misses: [], stopAsked: false, ending: null },
    ...{ brief: NO_BRIEF, audits: true, audit: null, gapItems: 0, credits: 0, pruned: false },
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
  if (event.type === "listed") relist(backlog, event);
  if (event.type === "spent") backlog.credits += event.credits;
  if (event.type === "audited")
    Object.assign(backlog, { audit: event.audit, gapItems: backlog.gapItems + Number(event.addsItem) });
  if (event.type === "added") backlog.items.set(event.listed.id, newItem(event.listed, "added"));
  if (event.type === "time-passed") backlog.activeMs += event.ms;
  if (event.type === "stop-asked") backlog.stopAsked = true;
  if (event.type === "run-ended") Object.assign(backlog, { ending: fields, misses: [] });
  if (event.type === "run-started")
    Object.assign(backlog, { audits: false }, fields, { stopAsked: false, ending: null });
}

function changeTo(backlog: Backlog, item: Item, event: Extract<BacklogEvent, { item: string }>): Partial<Item> {
  switch (event.type) {
    case "goal-opened":
      return { work: event.work, terms: event.terms, failure: null, fault: null, retry: false };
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
    case "landed":
      backlog.landed.push(item);
      backlog.misses = [];
      return { landed: true, fault: null, credits: item.credits + event.credits };
    case "skipped":
      return { skipped: true, retry: false };
    case "retried":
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
    if (!item.landed) backlog.items.set(item.id, { ...item, credits: 0 - (spentBefore[item.id] ?? 0) });
    else if (item.origin === "list") backlog.items.set(item.id, doneItem(item));
  }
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
  };
}

import { GoalError, type Refusal } from "./errors";
import type { EventOf } from "./events";
import { currentSnapshot, type Goal, openItems } from "./goal";
import { SIZE_LIMITS } from "./limits";
import { QueueDraft } from "./queue";
import { type Actor, NOTE_LISTS, type Notes } from "./records";
import { redact } from "./redact";
import type { Report } from "./report";
import { addRequirements, cover } from "./requirements";
import { resolveIssues } from "./resolutions";
import { listSome } from "./text";

export type Checkpoint = Omit<EventOf<"checkpoint">, "at">;

export type QueueEdit =
  { action: "add"; text: string } | { action: "strike"; id: string } | { action: "move"; id: string; by: number };

/** Turns a report into the event that records its sound parts, and a problem for each part that is left out. */
export function checkpointOf(
  goal: Goal,
  report: Report,
  by: Actor,
  note: string | null,
): { event: Checkpoint; problems: string[]; refusals: Refusal[] } {
  const queue = new QueueDraft(goal, by);
  queue.add("issue", report.discoveredIssues ?? []);
  const problems = resolveIssues(queue, report.issueResolutions ?? []);
  queue.markDone(report.doneSoFar ?? [], report.remaining ?? []);
  const kept = [
    ...(report.remaining === undefined ? [] : queue.replace("task", report.remaining)),
    ...(report.blockers === undefined ? [] : queue.replace("blocker", report.blockers)),
  ];
  if (kept.length > 0) {
    problems.push(`The user's items stay until doneSoFar names them: ${listSome(kept.map((item) => item.id))}.`);
  }
  const refusals: Refusal[] = [];
  if (report.resolvedIssues?.length && queue.all("issue").some((issue) => issue.state === "open")) {
    refusals.push("issue-without-evidence");
    problems.push("resolvedIssues closes no issue; use issueResolutions, with evidence.");
  }

  const coverage = cover(
    addRequirements(goal.requirements, report.requirements ?? [], by),
    report.requirementCoverage ?? [],
  );
  const unchanged = new Set(goal.requirements);
  const event: Checkpoint = {
    type: "checkpoint",
    by,
    note,
    snapshot: currentSnapshot(goal),
    items: queue.changes,
    requirements: coverage.requirements.filter((requirement) => !unchanged.has(requirement)),
    notes: newNotes(goal, report),
  };
  return { event, problems: [...problems, ...coverage.problems], refusals };
}

export function queueEditOf(goal: Goal, edit: QueueEdit): Checkpoint {
  const queue = new QueueDraft(goal, "person");
  const event = { type: "checkpoint", by: "person", note: null, snapshot: null, notes: {} } as const;
  if (edit.action === "add") {
    for (const item of queue.add("task", [redact(edit.text).trim()]))
      queue.update(item, { state: "open", by: "person" });
    return { ...event, requirements: [], items: queue.changes };
  }
  const item = goal.items.get(edit.id);
  if (item === undefined) throw new GoalError(`The queue has no item ${edit.id}.`);
  if (edit.action === "strike") {
    queue.update(item, { state: item.state === "struck" ? "open" : "struck" });
    return { ...event, requirements: [], items: queue.changes };
  }
  const ids = [...goal.items.keys()];
  const order = ids.filter((id) => id !== item.id);
  order.splice(Math.max(0, ids.indexOf(item.id) + edit.by), 0, item.id);
  return { ...event, requirements: [], items: [], order };
}

/** By resuming a blocked goal, the person says that its blockers no longer stand. */
export function liftBlockers(goal: Goal): Checkpoint[] {
  if (openItems(goal, "blocker").length === 0) return [];
  const items = openItems(goal, "blocker").map((item) => ({ ...item, state: "done" as const }));
  return [{ type: "checkpoint", by: "person", note: null, snapshot: null, items, requirements: [], notes: {} }];
}

function newNotes(goal: Goal, report: Report): Partial<Notes> {
  const notes: Partial<Notes> = {};
  for (const list of NOTE_LISTS) {
    if (report[list] === undefined) continue;
    const known = new Set(goal.notes[list]);
    const fresh = [...new Set(report[list])].filter((text) => text !== "" && !known.has(text));
    if (known.size + fresh.length > SIZE_LIMITS.kept) {
      throw new GoalError(`A goal keeps at most ${SIZE_LIMITS.kept} entries in ${list}. Nothing was saved.`);
    }
    if (fresh.length > 0) notes[list] = fresh;
  }
  return notes;
}

import * as z from "zod/mini";
import type { EventOf, GoalEvent } from "../../goal/events";
import { NOTE_LISTS, type QueueItem, RESOLUTION_STATUSES, type Resolution } from "../../goal/records";
import { redact } from "../../goal/redact";
import { DEFAULT_SETTINGS } from "../../goal/settings";
import { normalise } from "../../goal/wording";
import { isGoalId } from "../../store/home";
import { realPath } from "../../store/paths";

const time = z.string().check(z.refine((text) => !Number.isNaN(Date.parse(text))));
const recordSchema = z.looseObject({
  version: z.literal(3),
  id: z.string().check(z.refine(isGoalId)),
  cwd: z.string().check(z.minLength(1)),
  objective: z.string(),
  createdAt: time,
  updatedAt: time,
  completionStatus: z.enum(["draft", "active", "blocked", "complete", "cancelled"]),
});

export type PredecessorRecord = z.infer<typeof recordSchema>;
type Fields = Record<string, unknown>;

const SOURCE = "copilot-goal-system";
const PLACES = ["id", "sessionId", "cwd"];

export function parseRecord(text: string): PredecessorRecord {
  const result = recordSchema.safeParse(JSON.parse(text.replace(/^\ufeff/, "")));
  if (result.success) return result.data;
  const field = result.error.issues[0]?.path[0];
  throw new Error(
    field === undefined || field === "version"
      ? "it is no version 3 goal"
      : `its ${String(field)} is missing or damaged`,
  );
}

/** Returns the journal of a goal that has been through what the record says. */
export function recordToEvents(original: PredecessorRecord): GoalEvent[] {
  const record = redactRecord(original);
  const createdAt = Date.parse(record.createdAt);
  const updatedAt = Math.max(createdAt, Date.parse(record.updatedAt));
  const history = objectsOf(record.history).map((entry) => ({
    ...emptyCheckpoint(Math.min(updatedAt, Math.max(createdAt, Date.parse(String(entry.at)) || createdAt))),
    note: textsOf(entry.note)[0] ?? textsOf(entry.type)[0] ?? null,
  }));
  const draft = record.completionStatus === "draft";
  return [
    {
      type: "opened",
      at: createdAt,
      id: record.id,
      objective: record.objective,
      cwd: realPath(record.cwd),
      sessionId: textsOf(record.sessionId)[0] ?? null,
      // The record does not say who opened the goal. Calling it the person's keeps the agent from replacing it.
      by: "person",
      status: draft ? "draft" : "active",
      settings: DEFAULT_SETTINGS,
      parent: null,
      imported: record,
    },
    ...history,
    {
      ...emptyCheckpoint(updatedAt),
      note: `Imported from ${SOURCE}`,
      items: queueOf(record),
      requirements: textsOf(record.requirements).map((text, index) => ({
        id: `R${index + 1}`,
        text,
        by: "agent",
        evidence: null,
      })),
      notes: Object.fromEntries(NOTE_LISTS.map((list) => [list, textsOf(record[list])])),
    },
    ...endingOf(record, updatedAt),
  ];
}

function emptyCheckpoint(at: number): EventOf<"checkpoint"> {
  return { type: "checkpoint", at, by: "agent", note: null, snapshot: null, items: [], requirements: [], notes: {} };
}

function endingOf(record: PredecessorRecord, at: number): GoalEvent[] {
  const status = record.completionStatus;
  if (status === "complete") {
    const reason = `Completed in ${SOURCE} on the agent's word; goal-shell has no proof of it.`;
    return [{ type: "completed", at, basis: "approved", reason, snapshot: null, audit: [] }];
  }
  const blockers = textsOf(record.blockers).join("; ") || "no blocker was named";
  // copilot-goal-system's `block` closes a goal for good. It is imported as cancelled, since a blocked goal here is
  // still open.
  if (status === "cancelled" || record.closedAt) {
    const reason = status === "blocked" ? `Closed as blocked in ${SOURCE}: ${blockers}` : `Cancelled in ${SOURCE}.`;
    return [{ type: "stopped", at, cause: "cancelled", outcome: "cancelled", reason }];
  }
  return status === "blocked"
    ? [{ type: "stopped", at, cause: "agent-blocked", outcome: "blocked", reason: `Blocked in ${SOURCE}: ${blockers}` }]
    : [];
}

function queueOf(record: PredecessorRecord): QueueItem[] {
  const items = (list: string, kind: QueueItem["kind"], letter: string): QueueItem[] =>
    textsOf(record[list]).map((text, index) => ({
      id: `${letter}${index + 1}`,
      kind,
      text,
      by: "agent",
      state: "open",
      resolution: null,
    }));
  const resolutions = objectsOf(record.issueResolutions);
  const issues = items("discoveredIssues", "issue", "I").map((issue): QueueItem => {
    const resolution = resolutions
      .filter((entry) => textsOf(entry.covers).some((reference) => refersTo(reference, issue.text)))
      .map(toResolution)
      .findLast((entry) => entry.resolution !== "" && entry.evidence.length > 0);
    return resolution ? { ...issue, state: "done", resolution } : issue;
  });
  return [...items("remaining", "task", "T"), ...issues, ...items("blockers", "blocker", "B")];
}

function toResolution(entry: Fields): Resolution {
  return {
    status: RESOLUTION_STATUSES.find((status) => status === entry.status) ?? "resolved",
    resolution: textsOf(entry.resolution)[0] ?? "",
    evidence: textsOf(entry.evidence),
    target: textsOf(entry.target)[0] ?? null,
  };
}

/** Matches as copilot-goal-system does, so that an issue that it counted as resolved stays resolved. */
function refersTo(reference: string, issue: string): boolean {
  const [a, b] = [normalise(reference), normalise(issue)];
  if (a === "" || b === "") return false;
  if (a === b || (a.length >= 12 && (a.includes(b) || b.includes(a)))) return true;
  if (labelsIn(a).some((label) => labelsIn(b).includes(label))) return true;
  const [ours, theirs] = [keywordsIn(a), keywordsIn(b)];
  const shared = ours.filter((word) => theirs.includes(word)).length;
  return shared >= 4 && shared * 2 >= Math.min(ours.length, theirs.length);
}

function labelsIn(text: string): string[] {
  return [...text.matchAll(/\b(issue|bug|task|item|req|requirement) ?(\d+)\b/g)].map(
    ([, kind, number]) => `${kind}${number}`,
  );
}

function keywordsIn(text: string): string[] {
  return [...new Set(text.split(" ").filter((word) => word.length > 3))];
}

function redactRecord(record: PredecessorRecord): PredecessorRecord {
  return JSON.parse(JSON.stringify(record), (key, value) =>
    typeof value === "string" && !PLACES.includes(key) ? redact(value) : value,
  );
}

function textsOf(value: unknown): string[] {
  return [value].flat().filter((item): item is string => typeof item === "string" && item.trim() !== "");
}

function objectsOf(value: unknown): Fields[] {
  return [value].flat().filter((item): item is Fields => typeof item === "object" && item !== null);
}

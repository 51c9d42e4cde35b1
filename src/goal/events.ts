import * as z from "zod/mini";
import { STOP_CAUSES } from "./causes";
import {
  checkRunSchema,
  filesSchema,
  inspectionSchema,
  integritySchema,
  obstacleSchema,
  personEditSchema,
} from "./evidence";
import { hiddenResultSchema } from "./experiments";
import {
  actorSchema,
  auditLineSchema,
  basisSchema,
  NOTE_LISTS,
  outcomeSchema,
  queueItemSchema,
  requirementSchema,
} from "./records";
import { settingsSchema } from "./settings";
import { launchSchema } from "./story";

const texts = z.array(z.string());
const maybeText = z.nullable(z.string());

function event<Type extends string, Shape extends z.core.$ZodShape>(
  type: Type,
  shape: Shape,
): z.ZodMiniObject<{ type: z.ZodMiniLiteral<Type>; at: z.ZodMiniNumber<number> } & Shape> {
  return z.object({ type: z.literal(type), at: z.number(), ...shape });
}

/** Everything that a journal holds. Events record results, not requests, so a changed rule never rewrites the past. */
export const goalEventSchema = z.discriminatedUnion("type", [
  event("opened", {
    id: z.string(),
    objective: z.string(),
    cwd: z.string(),
    sessionId: maybeText,
    by: actorSchema,
    status: z.enum(["draft", "active"]),
    settings: settingsSchema,
    /** The goal that this one works for, if it is a swarm's worker. */
    parent: maybeText,
    /** Its folder is a copy of the person's, which its work will leave without the ignored files. */
    inCopy: z.optional(z.boolean()),
    /** The record that it was imported from, whole. */
    imported: z.optional(z.record(z.string(), z.unknown())),
  }),
  event("amended", {
    objective: z.optional(z.string()),
    settings: z.partial(settingsSchema),
    /** The whole new list. */
    requirements: z.optional(z.array(requirementSchema)),
  }),
  event("attached", { sessionId: maybeText, cwd: z.optional(z.string()) }),
  /** `items` and `requirements` are those that are new or changed. */
  event("checkpoint", {
    by: actorSchema,
    note: maybeText,
    snapshot: maybeText,
    items: z.array(queueItemSchema),
    order: z.optional(texts),
    requirements: z.array(requirementSchema),
    notes: z.partialRecord(z.enum(NOTE_LISTS), texts),
  }),
  /** The check runs journalled on this snapshot so far are the baseline. */
  event("baseline", { snapshot: z.string(), steady: z.boolean() }),
  /** `files` is null when the snapshot could not be taken. */
  event("snapshot", { files: z.nullable(filesSchema), error: z.optional(z.string()) }),
  /** The goal has stopped and the agent is doing nothing. `offset` is the transcript's length at that moment. */
  event("agent-idle", { snapshot: z.string(), offset: z.number() }),
  /** The agent used a tool while the goal waited, so edits since then may be its own. */
  event("agent-active", {}),
  event("person-edited", personEditSchema.shape),
  /** A worker's patch was applied. The next snapshot shows that change; any other, under workers, is the person's. */
  event("patched", {}),
  event("checked", { run: checkRunSchema }),
  /** Runs on the old files, for checks that were added after the start. */
  event("late-baseline", { runs: z.array(checkRunSchema) }),
  event("hidden-checked", { result: hiddenResultSchema }),
  event("integrity", { report: integritySchema }),
  /** Null says that the one before is gone. */
  event("obstacle", { obstacle: z.nullable(obstacleSchema) }),
  event("inspected", { inspection: inspectionSchema }),
  /** `checkedAt` is when the checks began to run for it. */
  event("claimed", {
    summary: z.string(),
    snapshot: maybeText,
    changedTests: texts,
    checkedAt: z.optional(z.number()),
  }),
  /** The summaries of work that this goal took over from another. */
  event("summarised", { summaries: texts }),
  /** `told` names the doubts that the agent hears once; claiming over them again calls the person. */
  event("claim-refused", { told: texts }),
  event("block-questioned", {}),
  /** Whether a swarm's workers do the work from here on, or the Copilot that hosts the goal. */
  event("delegated", { toWorkers: z.boolean() }),
  /** A `worker`'s pass is only counted here; the rest of it is in the worker's own journal. */
  event("pass-started", { worker: z.optional(z.string()) }),
  event("pass-ended", {
    note: z.string(),
    progress: z.boolean(),
    edited: z.boolean(),
    /** The measure gave its best number so far. */
    improved: z.optional(z.boolean()),
    wall: maybeText,
    /** A measure of what is still open; a pass that lowers it closed a gap. */
    gaps: z.number(),
  }),
  /** `signature` is the same for the same call with the same result; `work` is false for our own tools. */
  event("called", {
    signature: z.string(),
    failed: z.boolean(),
    work: z.boolean(),
    /** The call waited on a live command, so it is no repeat. */
    waits: z.optional(z.boolean()),
  }),
  /** The files changed, so the count of repeated calls starts again. The call `keep` stays counted once. */
  event("files-moved", { keep: maybeText }),
  /** The agent looked at the project; `files` are those read for the first time. */
  event("looked", { files: texts }),
  /** `key` makes a model call count once, however often the transcript is read. */
  event("spent", {
    key: z.string(),
    credits: z.nullable(z.number()),
    tokens: z.number(),
    source: z.enum(["main", "subagent", "compaction", "inspector", "worker", "interview"]),
    /** The pass that it belongs to, where several run at once. Otherwise it is the latest. */
    pass: z.optional(z.number()),
  }),
  event("incident", { note: z.string() }),
  /** The main agent's latest message, kept for the person who comes back to a stopped goal. */
  event("agent-said", { text: z.string() }),
  event("launched", { launch: launchSchema }),
  event("compacted", {}),
  /** `heard` is how many steering entries the text covered. `unread`: it rides on a tool's result, so the model lacks it yet. */
  event("restated", { heard: z.optional(z.number()), unread: z.optional(z.boolean()) }),
  event("restatement-read", {}),
  /** The person's words. `answers` is the agent's question or blocker. */
  event("said", { how: z.enum(["typed", "told"]), text: z.string(), answers: maybeText }),
  /** A turn in which the person spoke has ended. */
  event("chat-ended", {}),
  /** The person changed the goal while the claim was being audited. */
  event("claim-voided", {}),
  /** The person accepts these changed tests as they are in the snapshot. */
  event("tests-accepted", personEditSchema.shape),
  event("approved", { note: z.string() }),
  /** Keeps the active time running. `workedMs` is how much of a long gap before it the agent was at work. */
  event("heartbeat", { workedMs: z.optional(z.number()) }),
  /** These files are about to be replaced by earlier ones, `to`. */
  event("restoring", { snapshot: z.string(), to: z.optional(z.string()) }),
  event("restored", { snapshot: z.string(), note: z.string() }),
  event("attempt-started", { firstPass: z.number(), model: maybeText, note: z.string() }),
  /** The machine was asleep for this much of the time since the event before. */
  event("slept", { ms: z.number() }),
  /** `feedback` is the person's note for the agent. */
  event("resumed", { feedback: maybeText, keptTests: z.optional(texts) }),
  /** The events before this are those of the complete goal `of`, from which this one goes on. */
  event("followed-up", { of: z.string() }),
  event("stopped", {
    cause: z.enum(STOP_CAUSES),
    outcome: outcomeSchema,
    reason: z.string(),
    check: z.optional(z.string()),
  }),
  event("completed", { basis: basisSchema, reason: z.string(), snapshot: maybeText, audit: z.array(auditLineSchema) }),
]);

export type GoalEvent = z.infer<typeof goalEventSchema>;
export type EventOf<Type extends GoalEvent["type"]> = Extract<GoalEvent, { type: Type }>;

type Unstamped<Event> = Event extends unknown ? Omit<Event, "at"> : never;

export type NewEvent = Unstamped<GoalEvent>;

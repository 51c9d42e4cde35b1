import { join } from "node:path";
import * as z from "zod/mini";
import type { ToolCall } from "../../goal/activity";
import { redact } from "../../goal/redact";
import type { PendingCall, SessionState } from "../../runner/session/session-state";
import { readCache, replaceFile } from "../../store/files";

const texts = z.array(z.string());
const maybeText = z.nullable(z.string());
const pendingCall = z.object({ call: z.custom<ToolCall>((call) => typeof call === "object"), subagent: z.boolean() });

const cursorSchema = z.object({
  sessionId: z.string(),
  local: z.boolean(),
  /** Where the first unread record of the transcript starts. */
  offset: z.number(),
  /** What the session did before this time is not the goal's. */
  since: z.number(),
  /** When the last hook ended, on a clock that only measures spans. */
  awakeMs: z.optional(z.number()),
  /** The running turn began under the goal, so its cost is the goal's even once the goal has stopped. */
  ownsTurn: z.boolean(),
  refusedStops: z.number(),
  /** Autopilot's nudges since the goal stopped. */
  nudges: z.number(),
  planning: z.boolean(),
  cutShort: maybeText,
  /** The wall that the agent met, and in which pass. */
  wall: z.nullable(z.object({ pass: z.number(), text: z.string() })),
  sawTrouble: z.boolean(),
  outside: texts,
  awaited: texts,
  /** How many subagents are running, where only hooks can tell. */
  subagents: z.number(),
  turn: z.object({
    lastMessage: z.string(),
    taskSummary: maybeText,
    lastHookStamp: z.number(),
    pending: z.array(z.tuple([z.string(), pendingCall])),
    background: texts,
  }),
});

/** What a host would keep in memory about a session, kept between hooks so that each reads only what is new. */
export type Cursor = z.infer<typeof cursorSchema>;

/** A cursor that is missing or damaged starts over: spend is keyed, so nothing is paid for twice. */
export function readCursor(goalDir: string, sessionId: string): Cursor | undefined {
  const cursor = cursorSchema.safeParse(readCache(cursorPath(goalDir))).data;
  return cursor?.sessionId === sessionId ? cursor : undefined;
}

export function writeCursor(goalDir: string, cursor: Cursor): void {
  replaceFile(cursorPath(goalDir), JSON.stringify(cursor), { durable: false });
}

export function newCursor(sessionId: string, local: boolean, since: number): Cursor {
  return {
    sessionId,
    local,
    offset: 0,
    since,
    ownsTurn: false,
    refusedStops: 0,
    nudges: 0,
    planning: false,
    cutShort: null,
    wall: null,
    sawTrouble: false,
    outside: [],
    awaited: [],
    subagents: 0,
    turn: { lastMessage: "", taskSummary: null, lastHookStamp: 0, pending: [], background: [] },
  };
}

export function turnOf({ lastMessage, taskSummary, lastHookStamp, pending, jobs }: SessionState): Cursor["turn"] {
  const stored = ({ call, subagent }: PendingCall): PendingCall => ({
    call: { ...call, args: redact(call.args), command: call.command && redact(call.command) },
    subagent,
  });
  return {
    lastMessage: redact(lastMessage),
    taskSummary: taskSummary && redact(taskSummary),
    lastHookStamp,
    pending: [...pending].map(([id, call]) => [id, stored(call)]),
    background: jobs,
  };
}

function cursorPath(goalDir: string): string {
  return join(goalDir, "session.json");
}

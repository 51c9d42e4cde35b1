import { type Activity, type Failure, failureOf, type ToolCall } from "../../goal/activity";

export interface PendingCall {
  call: ToolCall;
  subagent: boolean;
}

/** Where a session stands, going by its transcript. */
export interface SessionState {
  /** It is true from a prompt until the main agent's closing message, an abort or an error. */
  turnOpen: boolean;
  /** The last turn was aborted. Copilot may still log the reply that was on its way, which opens no turn. */
  aborted: boolean;
  /** The main agent's latest message in this turn. */
  lastMessage: string;
  /** The summary with which autopilot's own tool ended this turn. */
  taskSummary: string | null;
  /** What ended this turn, if it did not end by itself. */
  failure: Failure | null;
  pending: Map<string, PendingCall>;
  dialogs: Map<string, string>;
  background: Set<string>;
  /** When each detached command was first reported. */
  detached: Map<string, number>;
  lastHookStamp: number;
  /** Why a hook last refused a stop. */
  lastRefusal: string;
}

export function newSessionState(): SessionState {
  return {
    turnOpen: false,
    aborted: false,
    lastMessage: "",
    taskSummary: null,
    failure: null,
    pending: new Map(),
    dialogs: new Map(),
    background: new Set(),
    detached: new Map(),
    lastHookStamp: 0,
    lastRefusal: "",
  };
}

export function follow(state: SessionState, activity: Activity): void {
  switch (activity.kind) {
    case "tool-start":
      state.pending.set(activity.callId, { call: activity.call, subagent: activity.subagent });
      break;
    case "tool-end":
      state.pending.delete(activity.callId);
      break;
    case "dialog":
      if (activity.open) state.dialogs.set(activity.key, activity.text);
      else state.dialogs.delete(activity.key);
      break;
    case "background":
      followBackground(state, activity);
      break;
    case "hook":
      state.lastHookStamp = Math.max(state.lastHookStamp, activity.stamp);
      break;
    default:
      if (!activity.subagent) followTurn(state, activity);
  }
}

/** Only a detached command survives an abort or the end of its process. */
export function endEverything(state: SessionState): void {
  state.turnOpen = false;
  state.pending.clear();
  state.dialogs.clear();
  state.background.clear();
}

function followBackground(
  { background, detached }: SessionState,
  job: Extract<Activity, { kind: "background" }>,
): void {
  const { key, running, at } = job;
  if (running && job.detached) detached.set(key, detached.get(key) ?? at);
  else detached.delete(key);
  if (running && !job.detached) background.add(key);
  else background.delete(key);
}

function followTurn(state: SessionState, activity: Activity): void {
  switch (activity.kind) {
    case "prompt":
      Object.assign(state, { turnOpen: true, aborted: false, lastMessage: "", taskSummary: null, failure: null });
      break;
    case "message":
      state.turnOpen = !activity.final && !state.aborted;
      state.lastMessage = activity.text;
      // After a rate limit, Copilot may switch to another model and carry the turn on.
      state.failure = null;
      break;
    case "stop-refused":
      state.lastRefusal = activity.reason.trim();
      break;
    case "task-complete":
      Object.assign(state, { turnOpen: false, taskSummary: activity.summary });
      break;
    case "failure":
      state.turnOpen = false;
      state.failure = failureOf(activity);
      break;
    case "abort":
      state.aborted = true;
      endEverything(state);
      break;
    case "rewound":
    case "shutdown":
      endEverything(state);
      break;
    default:
  }
}

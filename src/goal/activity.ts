export interface ToolCall {
  name: string;
  /**
   * `goal` is one of our tools; `closing` is the one with which autopilot ends its task; `bookkeeping` (such as
   * reporting intent) is no work at all; `wait` polls background work.
   */
  role: "read" | "edit" | "shell" | "wait" | "goal" | "todo" | "closing" | "bookkeeping" | "other";
  path: string | null;
  command: string | null;
  /** All the files that the call can write, where its tool tells. */
  writes?: string[];
  /** The arguments as JSON, without free-text descriptions, so that a repeated call compares equal. */
  args: string;
}

/** `ok` is false when the tool itself failed or was denied. A command's own failure is in `exitCode`. */
export interface CallResult {
  ok: boolean;
  denied: boolean;
  exitCode: number | null;
  output: string;
}

/** `context` means that the conversation is too long for the model. */
export type FailureCause = "context" | "outage" | "quota" | "sign-in" | "policy" | "other";

/** What ended a turn that did not end by itself. `usage` means that the agent refused its options. */
export interface Failure {
  cause: FailureCause | "usage" | "crash";
  message: string;
  /** How long until the limit behind it resets, if its message says so. */
  resetsInMs?: number;
}

export type AgentMode = "interactive" | "plan" | "autopilot";

export type ActivityBody =
  /** `user` covers the person's prompts and ours; `autopilot` is Copilot's own nudge. `midTurn` joins a running turn. */
  | { kind: "prompt"; text: string; source: "user" | "autopilot" | "system"; midTurn?: true }
  /** `final` when the message asks for no tool, and so ends the turn. */
  | { kind: "message"; text: string; final: boolean }
  | { kind: "tool-start"; callId: string; call: ToolCall }
  | ({ kind: "tool-end"; callId: string } & CallResult)
  /** `credits` is null where the provider reports none. */
  | { kind: "usage"; credits: number | null; tokens: number; compaction: boolean }
  /** A permission dialog or a question to the person. */
  | { kind: "dialog"; key: string; open: boolean; text: string }
  /** What the person answered in the agent's own question dialog. */
  | { kind: "answer"; question: string; text: string }
  /** A stop hook, ours or another, refused a stop. Its reason comes next as a prompt. */
  | { kind: "stop-refused"; reason: string }
  /** A background shell or agent. A `detached` one outlives the agent's process, and does not keep it busy. */
  | { kind: "background"; key: string; running: boolean; detached?: true }
  /** Copilot called a hook; `stamp` is the timestamp in that hook's payload. */
  | { kind: "hook"; name: string; stamp: number }
  | ({ kind: "failure"; cause: FailureCause } & Failure)
  | { kind: "mode"; mode: AgentMode }
  /** The person gave Copilot's own autopilot an objective. */
  | { kind: "objective"; text: string }
  | { kind: "task-complete"; summary: string }
  | { kind: "moved"; cwd: string }
  | { kind: "abort" }
  | { kind: "compacted" }
  | { kind: "rewound" }
  | { kind: "shutdown" };

/** Something that happened in a session. `id` is the same each time the transcript is read; `at` is epoch ms. */
export type Activity = ActivityBody & { id: string; at: number; subagent: boolean };

export function failureOf({ cause, message, resetsInMs }: Failure): Failure {
  return { cause, message, ...(resetsInMs !== undefined && { resetsInMs }) };
}

export interface Todo {
  id: string;
  title: string;
  status: "pending" | "in_progress" | "done" | "blocked";
}

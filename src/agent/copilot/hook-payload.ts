import type { ToolCall } from "../../goal/activity";
import { type Fields, fieldsOf, numberOf, parseJson, textOf } from "./fields";
import { argumentsOf, describeCall } from "./tool-calls";

/** Copilot honours this many refused stops in a row. It ignores the next without a word. */
export const MAX_STOP_BLOCKS = 8;

type HookBody =
  | { name: "userPromptSubmitted"; prompt: string }
  /** `afterRefusal` when an earlier stop of this turn was refused. */
  | { name: "agentStop"; transcriptPath: string | null; afterRefusal: boolean }
  /** `summary` is that of `task_complete`, and empty for other tools. */
  | { name: "preToolUse"; call: ToolCall; summary: string }
  | { name: "postToolUse"; call: ToolCall; output: string };

/** For a subagent `sessionId` is its own, not its parent's. `stamp` finds this call in the transcript. */
export type Hook = HookBody & { sessionId: string; cwd: string; stamp: number; subagent: boolean };
export type HookName = Hook["name"];
export type HookReply = Readonly<Record<string, string>>;

export const NO_OPINION: HookReply = Object.freeze({});

/** Reads a hook's payload, parsed or as text. Undefined when it is malformed, or from a hook that we do not use. */
export function parseHook(name: string, payload: unknown): Hook | undefined {
  const fields = fieldsOf(typeof payload === "string" ? parseJson(payload) : payload);
  const sessionId = textOf(fields.sessionId);
  const stamp = numberOf(fields.timestamp);
  const body = bodyOf(name, fields);
  if (sessionId === "" || stamp === null || body === undefined) return undefined;
  return { ...body, sessionId, stamp, cwd: textOf(fields.cwd), subagent: textOf(fields.agentId) !== "" };
}

/** For agentStop: the reason becomes the agent's next prompt. */
export function refuseStop(reason: string): HookReply {
  return { decision: "block", reason };
}

/** For userPromptSubmitted: the model never gets the prompt, and the person sees the reason. */
export function refusePrompt(reason: string): HookReply {
  return { decision: "block", reason };
}

/** For preToolUse: the reason becomes the tool's result. */
export function denyTool(reason: string): HookReply {
  return { permissionDecision: "deny", permissionDecisionReason: reason };
}

/** For userPromptSubmitted and postToolUse: the text rides on the prompt or the result. */
export function addContext(text: string): HookReply {
  return { additionalContext: text };
}

function bodyOf(name: string, fields: Fields): HookBody | undefined {
  if (name === "userPromptSubmitted") {
    return typeof fields.prompt === "string" ? { name, prompt: fields.prompt } : undefined;
  }
  if (name === "agentStop") {
    const transcriptPath = textOf(fields.transcriptPath) || null;
    return { name, transcriptPath, afterRefusal: fields.stop_hook_active === true };
  }
  if (typeof fields.toolName !== "string") return undefined;
  const call = describeCall(fields.toolName, fields.toolArgs);
  if (name === "preToolUse") return { name, call, summary: textOf(argumentsOf(fields.toolArgs).summary) };
  if (name === "postToolUse") return { name, call, output: textOf(fieldsOf(fields.toolResult).textResultForLlm) };
  return undefined;
}

import type { Hook, HookAnswer, HookBody } from "../port";
import { type Fields, fieldsOf, numberOf, parseJson, textOf } from "./fields";
import { argumentsOf, describeCall } from "./tool-calls";

/** Copilot honours this many refused stops in a row. It silently ignores the next refusal. */
export const MAX_STOP_BLOCKS = 8;

export type HookName = Hook["name"];

/** Reads a hook's payload, parsed or as text. Returns undefined if it is malformed or from a hook that we do not use. */
export function parseHook(name: string, payload: unknown): Hook | undefined {
  const fields = fieldsOf(typeof payload === "string" ? parseJson(payload) : payload);
  const sessionId = textOf(fields.sessionId);
  const stamp = numberOf(fields.timestamp);
  const body = bodyOf(name, fields);
  if (sessionId === "" || stamp === null || body === undefined) return undefined;
  return { ...body, sessionId, stamp, cwd: textOf(fields.cwd), subagent: textOf(fields.agentId) !== "" };
}

export function formatHookAnswer({ context, refusal, denial }: HookAnswer): object {
  return {
    ...(context && { additionalContext: context }),
    ...(refusal && { decision: "block", reason: refusal }),
    ...(denial && { permissionDecision: "deny", permissionDecisionReason: denial }),
  };
}

/** Whether this is the prompt with which autopilot answers a stop. */
export function isNudge(prompt: string): boolean {
  return prompt.startsWith("You have not yet marked the task as complete");
}

/** Whether Copilot wrote the prompt: a nudge, a wake-up, or what it makes of a skill or an autopilot objective. */
export function isAutomatic(prompt: string): boolean {
  return isNudge(prompt) || /^(?:<system_\w+>|The user (?:explicitly invoked|set this explicit) )/.test(prompt);
}

function bodyOf(name: string, fields: Fields): HookBody | undefined {
  if (name === "userPromptSubmitted") {
    const { prompt } = fields;
    return typeof prompt === "string" ? { name, prompt, ...(isAutomatic(prompt) && { automatic: true }) } : undefined;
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

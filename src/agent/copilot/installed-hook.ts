// Reads an installed hook's input and writes its output. Copilot and VS Code's Local harness use different forms.
import type { ToolCall } from "../../goal/activity";
import type { HookAnswer } from "../port";
import { type Fields, fieldsOf, numberOf, parseJson, textOf } from "./fields";
import { formatHookAnswer } from "./hook-payload";
import { argumentsOf, describeCall } from "./tool-calls";

const EVENTS = {
  userPromptSubmitted: "UserPromptSubmit",
  agentStop: "Stop",
  preToolUse: "PreToolUse",
  postToolUse: "PostToolUse",
  postToolUseFailure: "PostToolUseFailure",
  permissionRequest: "PermissionRequest",
  sessionEnd: "SessionEnd",
  preCompact: "PreCompact",
  subagentStart: "SubagentStart",
  subagentStop: "SubagentStop",
} as const;

export type HookEvent = keyof typeof EVENTS;

export interface InstalledHook {
  event: HookEvent;
  /** The caller is VS Code's Local harness, which has no transcript that we read, no matchers and no cap on refused stops. */
  local: boolean;
  /** The main agent's session, also when a subagent is at work. */
  sessionId: string;
  subagent: boolean;
  cwd: string;
  /** The transcript's record of this call has the same timestamp. */
  stamp: number;
  prompt: string;
  /** An earlier stop of this turn was refused. */
  afterRefusal: boolean;
  reason: string;
  call: ToolCall;
  input: Fields;
  output: string;
}

/** An installed hook's answer. No part of it ever grants a permission. */
export interface Say extends HookAnswer {
  /** This ends the turn, and gives the reason. */
  brake?: string;
  /** This is shown to the person, and the model is not called. */
  reply?: string;
  /** This is shown to the person, whatever else the answer does. */
  notice?: string;
  /** These replace the tool's arguments. */
  input?: Fields;
}

const LOCAL_TOOLS: readonly [RegExp, string][] = [
  [/^(?:grep_search|file_search|semantic_search|list_dir)$/, "grep"],
  [/^(?:create_file|(?:multi_)?replace_string_in_file|insert_edit_into_file)$/, "edit"],
  [/^run_in_terminal$/, "bash"],
  [/^manage_todo_list$/, "update_todo"],
];
const AUTOPILOT_OBJECTIVE =
  /^The user set this explicit autopilot objective with \/\w+:\s+([\s\S]+?)(?:\n\nWork autonomously toward this objective[\s\S]*)?$/;

/** Returns undefined for a malformed payload or an event that we do not use. `name` may be in either host's spelling. */
export function parseInstalledHook(name: string | undefined, payload: string): InstalledHook | undefined {
  const fields = fieldsOf(parseJson(payload.replace(/^\uFEFF/, "")));
  const localName = textOf(fields.hook_event_name ?? fields.hookEventName);
  const named = localName || name || textOf(fields.hookName);
  const event = (Object.keys(EVENTS) as HookEvent[]).find((key) => key === named || EVENTS[key] === named);
  const own = textOf(fields.sessionId ?? fields.session_id);
  // The id becomes part of a path, so only plain characters are accepted.
  const sessionId = textOf(fields.parentAgentId) || own;
  const tool = textOf(fields.toolName ?? fields.tool_name);
  if (event === undefined || sessionId === "" || /[/\\\0]|^\.\.?$/.test(sessionId)) return undefined;
  if (tool === "" && /Tool|permission/.test(event)) return undefined;
  if (event === "userPromptSubmitted" && typeof fields.prompt !== "string") return undefined;

  const input = argumentsOf(fields.toolArgs ?? fields.toolInput ?? fields.tool_input);
  const known = LOCAL_TOOLS.find(([names]) => names.test(tool))?.[1] ?? tool;
  const result = fields.tool_response ?? fieldsOf(fields.toolResult).textResultForLlm ?? "";
  return {
    event,
    local: localName !== "",
    sessionId,
    subagent: textOf(fields.agentId ?? fields.agent_id) !== "",
    cwd: textOf(fields.cwd),
    stamp: numberOf(fields.timestamp) ?? 0,
    prompt: textOf(fields.prompt),
    afterRefusal: (fields.stop_hook_active ?? fields.stopHookActive) === true,
    reason: textOf(fields.reason),
    call: describeCall(known, input.filePath === undefined ? input : { ...input, path: input.filePath }),
    input,
    output: typeof result === "string" ? result : JSON.stringify(result),
  };
}

/** Returns all that the hook prints. */
export function formatSay(hook: InstalledHook, say: Say, showsNotices: boolean): string {
  if (hook.local) return JSON.stringify(localAnswer(hook, say));
  const notice = say.notice && showsNotices ? `${JSON.stringify({ type: "progress", message: say.notice })}\n` : "";
  return notice + JSON.stringify(copilotAnswer(hook, say));
}

/** The objective, if this is the prompt into which Copilot turns `/goal` and `/autopilot`. */
export function autopilotObjective(prompt: string): string | undefined {
  return AUTOPILOT_OBJECTIVE.exec(prompt)?.[1];
}

function copilotAnswer({ event, call }: InstalledHook, { brake, reply, ...answer }: Say): object {
  if (reply !== undefined) return { handled: true, responseContent: reply };
  if (brake !== undefined) {
    // Only a denied permission request ends a turn. A tool that needs no permission is stopped by asking the person.
    if (event === "permissionRequest") return { behavior: "deny", message: brake, interrupt: true };
    const requests = call.role === "shell" || call.role === "edit";
    return requests ? {} : { permissionDecision: "ask", permissionDecisionReason: brake };
  }
  return formatHookAnswer(answer);
}

function localAnswer({ event }: InstalledHook, say: Say): object {
  const { refusal, input, notice } = say;
  const stopReason = say.brake ?? say.reply;
  const specific = {
    ...formatHookAnswer(say),
    ...(input && { updatedInput: input }),
  };
  return {
    ...(stopReason && { continue: false, stopReason }),
    ...(notice && { systemMessage: notice }),
    ...formatHookAnswer({ refusal }),
    ...(Object.keys(specific).length > 0 && { hookSpecificOutput: { hookEventName: EVENTS[event], ...specific } }),
  };
}

import type { Activity, ActivityBody, AgentMode } from "../../goal/activity";
import { oneLine } from "../../goal/text";
import { readFailure, tellsOfEmptyReply } from "./failures";
import { type Fields, fieldsOf, numberOf, textOf } from "./fields";
import { readShellNote, shellKey } from "./shells";
import { argumentsOf, describeCall } from "./tool-calls";

const NANO_PER_CREDIT = 1e9;
const DIALOG_TEXT_LENGTH = 200;
const MODES: readonly AgentMode[] = ["interactive", "plan", "autopilot"];
const QUESTION_TOOLS = new Set(["ask_user", "exit_plan_mode"]);
const OBJECTIVE = /^Autopilot objective:\s*/;

/**
 * Turns one record of events.jsonl into our own events. A record that we do not know gives none.
 *
 * A record does not say what came before it, so a dialog or background job may be reported closed that was never
 * reported open. An abort or a shutdown closes every dialog and shell with no record of its own.
 */
export function toActivity(record: unknown): Activity[] {
  const { id, type, timestamp, agentId, data } = fieldsOf(record);
  if (typeof id !== "string" || typeof type !== "string") return [];
  const at = Date.parse(textOf(timestamp)) || 0;
  const subagent = textOf(agentId) !== "";
  return bodiesOf(type, fieldsOf(data), textOf(agentId), at).map((body, index) => ({
    id: index === 0 ? id : `${id}:${index}`,
    ...body,
    at,
    // Copilot files a background agent's start and end under that agent, but it is the main one that waits for it.
    subagent: subagent && !(body.kind === "background" && type.startsWith("subagent.")),
  }));
}

function bodiesOf(type: string, data: Fields, agentId: string, at: number): ActivityBody[] {
  switch (type) {
    case "user.message":
      return prompt(data);
    case "system.notification":
      return [...jobEnd(fieldsOf(data.kind)), { kind: "prompt", text: textOf(data.content), source: "system" }];
    case "assistant.message": {
      const asksForTools = Array.isArray(data.toolRequests) && data.toolRequests.length > 0;
      const hasMore = (numberOf(data.chunkIndex) ?? 0) + 1 < (numberOf(data.chunkCount) ?? 1);
      return [{ kind: "message", text: textOf(data.content), final: !asksForTools && !hasMore }];
    }
    case "tool.execution_start":
      return toolStart(data);
    case "tool.execution_complete":
      return [...toolEnd(data, agentId), ...toolUsage(fieldsOf(data.toolUsage))];
    case "permission.requested":
      return [dialog(data.requestId, true, permissionText(fieldsOf(data.permissionRequest)))];
    case "permission.completed":
      return [dialog(data.requestId, false)];
    case "subagent.started":
      return data.executionMode === "background" ? [background(`agent:${agentId}`, true)] : [];
    case "subagent.completed":
    case "subagent.failed":
      return [background(`agent:${agentId}`, false)];
    case "hook.start": {
      const stamp = numberOf(fieldsOf(data.input).timestamp);
      return stamp === null ? [] : [{ kind: "hook", name: textOf(data.hookType), stamp }];
    }
    case "hook.end": {
      const { decision, reason } = fieldsOf(data.output);
      const refused = data.hookType === "agentStop" && decision === "block";
      return refused ? [{ kind: "stop-refused", reason: textOf(reason) }] : [];
    }
    case "human_response.recorded":
      return answer(fieldsOf(data.response));
    case "abort":
      return [{ kind: "abort" }];
    default:
      return sessionEvent(type, data, at);
  }
}

function sessionEvent(type: string, data: Fields, at: number): ActivityBody[] {
  switch (type) {
    case "session.usage_record":
      return [usage(fieldsOf(data.usage), false)];
    case "session.compaction_complete": {
      // Compaction is the one model call with no usage record.
      const spent = data.compactionTokensUsed ? [usage(fieldsOf(data.compactionTokensUsed), true)] : [];
      return data.success === true ? [...spent, { kind: "compacted" }] : spent;
    }
    case "session.error": {
      const error = { message: textOf(data.message), status: numberOf(data.statusCode), type: textOf(data.errorType) };
      return tellsOfEmptyReply(error.message) ? [] : [{ kind: "failure", ...readFailure(error, at) }];
    }
    case "session.mode_changed":
      return MODES.filter((mode) => mode === data.newMode).map((mode) => ({ kind: "mode", mode }));
    case "session.task_complete":
      return data.success === false ? [] : [{ kind: "task-complete", summary: textOf(data.summary) }];
    case "session.context_changed":
      return typeof data.cwd === "string" ? [{ kind: "moved", cwd: data.cwd }] : [];
    case "session.shutdown":
      return [{ kind: "shutdown" }];
    default:
      return [];
  }
}

function prompt(data: Fields): ActivityBody[] {
  const text = textOf(data.content);
  const origin = textOf(data.source);
  if (origin === "autopilot-objective") {
    return [
      { kind: "objective", text: text.replace(OBJECTIVE, "") },
      { kind: "prompt", text, source: "user" },
    ];
  }
  if (origin === "autopilot" || data.isAutopilotContinuation === true) {
    return [{ kind: "prompt", text, source: "autopilot" }];
  }
  const source = origin === "" || origin === "user" ? "user" : "system";
  return [{ kind: "prompt", text, source, ...(data.delivery === "steering" && { midTurn: true }) }];
}

function answer({ responseKind, message, content }: Fields): ActivityBody[] {
  const fields = Object.entries(fieldsOf(content));
  if (responseKind !== "ask_user" || fields.length === 0) return [];
  const text = fields.map(([name, value]) => (fields.length === 1 ? String(value) : `${name}: ${value}`)).join("; ");
  return [{ kind: "answer", question: textOf(message), text }];
}

function toolStart(data: Fields): ActivityBody[] {
  const callId = textOf(data.toolCallId);
  const name = textOf(data.toolName);
  const start: ActivityBody = { kind: "tool-start", callId, call: describeCall(name, data.arguments) };
  if (!QUESTION_TOOLS.has(name)) return [start];
  const { message, question, summary } = argumentsOf(data.arguments);
  return [start, dialog(callId, true, textOf(message ?? question ?? summary))];
}

function toolEnd(data: Fields, agentId: string): ActivityBody[] {
  const callId = textOf(data.toolCallId);
  const error = fieldsOf(data.error);
  const ok = data.success === true;
  const output = textOf(fieldsOf(data.result).content) || textOf(error.message);
  const shell = readShellNote(output);
  const exitCode = numberOf(fieldsOf(data.shellExecution).exitCode) ?? shell?.exitCode ?? null;
  // When a hook denies a call, as ours does with task_complete, no permission is missing.
  const denied = (error.code === "denied" || error.code === "rejected") && !/^Denied by preToolUse hook/.test(output);
  return [
    { kind: "tool-end", callId, ok, denied, exitCode, output },
    // A subagent is waited for as a whole, so its shells are not followed.
    ...(shell === undefined || agentId !== "" ? [] : [background(shell.key, shell.running, shell.detached)]),
    // The record does not name its tool, so any call that ran no command may have been a question.
    ...(shell === undefined ? [dialog(callId, false)] : []),
  ];
}

function jobEnd({ type, shellId, agentId }: Fields): ActivityBody[] {
  if (type === "shell_completed" || type === "shell_detached_completed")
    return [background(shellKey(textOf(shellId)), false)];
  return type === "agent_idle" || type === "agent_completed" ? [background(`agent:${textOf(agentId)}`, false)] : [];
}

/** Some tools call a model of their own, and report its cost only here. Copilot may report one request twice. */
function toolUsage(data: Fields): ActivityBody[] {
  const requestId = textOf(data.requestId);
  const spent = { ...usage(data, false), id: `tool-usage:${requestId}` };
  return requestId === "" ? [] : [spent];
}

function usage(data: Fields, compaction: boolean): ActivityBody {
  const nano = numberOf(fieldsOf(data.copilotUsage).totalNanoAiu);
  // An account that is billed in premium requests has a cost for each call, and no credits or zero credits.
  const isReported = nano !== null && (nano > 0 || (!numberOf(data.cost) && data.aiCreditsStatus !== "unavailable"));
  const tokens = (numberOf(data.inputTokens) ?? 0) + (numberOf(data.outputTokens) ?? 0);
  return { kind: "usage", credits: isReported ? nano / NANO_PER_CREDIT : null, tokens, compaction };
}

function permissionText(request: Fields): string {
  const subject = textOf(
    request.fullCommandText ?? request.fileName ?? request.path ?? request.url ?? request.toolName,
  );
  return `Permission (${textOf(request.kind) || "tool"}): ${subject || textOf(request.intention)}`;
}

function dialog(key: unknown, open: boolean, text: string = ""): ActivityBody {
  return { kind: "dialog", key: textOf(key), open, text: oneLine(text, DIALOG_TEXT_LENGTH) };
}

function background(key: string, running: boolean, detached: boolean = false): ActivityBody {
  return { kind: "background", key, running, ...(detached && { detached }) };
}

import type { Activity, ActivityBody, AgentMode } from "../../goal/activity";
import { oneLine } from "../../goal/text";
import { failureCause } from "./failures";
import { type Fields, fieldsOf, numberOf, textOf } from "./fields";
import { argumentsOf, describeCall } from "./tool-calls";

const NANO_PER_CREDIT = 1e9;
const DIALOG_TEXT_LENGTH = 200;
const MODES: readonly AgentMode[] = ["interactive", "plan", "autopilot"];
const QUESTION_TOOLS = new Set(["ask_user", "exit_plan_mode"]);
const OBJECTIVE = /^Autopilot objective:\s*/;
// Copilot ends a shell tool's result with a note on the shell. Only the last line is its own: the rest is output.
const SHELL_RUNNING = /<command (?:started in background with shellId: (.+)|with shellId: (.+?) is still running.*)>$/;
const SHELL_ENDED = /<(?:shellId: (.+) completed with exit code (-?\d+)|command with id: (.+) stopped)>$/;

/**
 * What one record of events.jsonl means to us; nothing, for a record that we do not know.
 *
 * A record does not say what came before it, so a dialog or background job may be reported closed that was never
 * reported open. An abort or a shutdown closes every dialog and shell with no record of its own.
 */
export function toActivity(record: unknown): Activity[] {
  const { id, type, timestamp, agentId, data } = fieldsOf(record);
  if (typeof id !== "string" || typeof type !== "string") return [];
  const at = Date.parse(textOf(timestamp)) || 0;
  const subagent = textOf(agentId) !== "";
  return bodiesOf(type, fieldsOf(data), textOf(agentId)).map((body, index) => ({
    ...body,
    id: index === 0 ? id : `${id}:${index}`,
    at,
    // Copilot files a background agent's start and end under that agent, but it is the main one that waits for it.
    subagent: subagent && !(body.kind === "background" && type.startsWith("subagent.")),
  }));
}

function bodiesOf(type: string, data: Fields, agentId: string): ActivityBody[] {
  switch (type) {
    case "user.message":
      return prompt(data);
    case "system.notification":
      return [...jobEnd(fieldsOf(data.kind)), { kind: "prompt", text: textOf(data.content), source: "system" }];
    case "assistant.message": {
      const final = !Array.isArray(data.toolRequests) || data.toolRequests.length === 0;
      return [{ kind: "message", text: textOf(data.content), final }];
    }
    case "tool.execution_start":
      return toolStart(data);
    case "tool.execution_complete":
      return toolEnd(data, agentId);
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
    case "abort":
      return [{ kind: "abort" }];
    default:
      return sessionEvent(type, data);
  }
}

function sessionEvent(type: string, data: Fields): ActivityBody[] {
  switch (type) {
    case "session.usage_record":
      return [usage(fieldsOf(data.usage), false)];
    case "session.compaction_complete": {
      // Compaction is the one model call with no usage record.
      const spent = data.compactionTokensUsed ? [usage(fieldsOf(data.compactionTokensUsed), true)] : [];
      return data.success === true ? [...spent, { kind: "compacted" }] : spent;
    }
    case "session.error": {
      const message = textOf(data.message);
      const cause = failureCause({ message, status: numberOf(data.statusCode), type: textOf(data.errorType) });
      return [{ kind: "failure", cause, message: oneLine(message) }];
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
  return [{ kind: "prompt", text, source: origin === "" || origin === "user" ? "user" : "system" }];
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
  const note = output.slice(output.lastIndexOf("\n") + 1);
  const running = SHELL_RUNNING.exec(note);
  const ended = SHELL_ENDED.exec(note);
  const exitCode = numberOf(fieldsOf(data.shellExecution).exitCode) ?? (ended?.[2] ? Number(ended[2]) : null);
  // A hook's denial, ours of task_complete among them, is feedback to the agent and no missing permission.
  const denied = (error.code === "denied" || error.code === "rejected") && !/^Denied by preToolUse hook/.test(output);
  const shellId = running?.[1] ?? running?.[2] ?? ended?.[1] ?? ended?.[3];
  return [
    { kind: "tool-end", callId, ok, denied, exitCode, output },
    // A subagent's shells are its own: it is waited for as a whole.
    ...(shellId === undefined || agentId !== "" ? [] : [background(`shell:${shellId}`, running !== null)]),
    // The record does not name its tool, so any call that ran no command may have been a question.
    ...(shellId === undefined ? [dialog(callId, false)] : []),
  ];
}

function jobEnd({ type, shellId, agentId }: Fields): ActivityBody[] {
  if (type === "shell_completed") return [background(`shell:${textOf(shellId)}`, false)];
  return type === "agent_idle" || type === "agent_completed" ? [background(`agent:${textOf(agentId)}`, false)] : [];
}

function usage(data: Fields, compaction: boolean): ActivityBody {
  const nano = numberOf(fieldsOf(data.copilotUsage).totalNanoAiu);
  const tokens = (numberOf(data.inputTokens) ?? 0) + (numberOf(data.outputTokens) ?? 0);
  return { kind: "usage", credits: nano === null ? null : nano / NANO_PER_CREDIT, tokens, compaction };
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

function background(key: string, running: boolean): ActivityBody {
  return { kind: "background", key, running };
}

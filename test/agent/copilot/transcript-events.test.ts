import fc from "fast-check";
import { expect, test } from "vitest";
import { describeCall } from "../../../src/agent/copilot/tool-calls";
import { toActivity } from "../../../src/agent/copilot/transcript-events";

const result = (content) => ({ toolCallId: "c", success: true, result: { content } });
const refusal = (message) => ({ toolCallId: "c", success: false, error: { message, code: "denied" } });
const spent = { inputTokens: 100, outputTokens: 10, copilotUsage: { totalNanoAiu: 5e9 } };

// Records that need the TUI, or half a minute, to come about. headless.test.ts reads the others from the real CLI.
const CASES = [
  ["user.message", { content: "", source: "autopilot" }, { kind: "prompt", source: "autopilot" }],
  [
    "user.message",
    { content: "Autopilot objective: X", source: "autopilot-objective" },
    { kind: "objective", text: "X" },
  ],
  ["system.notification", { kind: { type: "shell_completed", shellId: "1" } }, { key: "shell:1", running: false }],
  ["system.notification", { kind: { type: "agent_idle", agentId: "a" } }, { key: "agent:a", running: false }],
  ["session.mode_changed", { newMode: "plan" }, { kind: "mode", mode: "plan" }],
  ["session.context_changed", { cwd: "/sub" }, { kind: "moved", cwd: "/sub" }],
  ["session.task_complete", { summary: "done", success: true }, { kind: "task-complete", summary: "done" }],
  ["session.compaction_complete", { success: true }, { kind: "compacted" }],
  ["session.compaction_complete", { compactionTokensUsed: spent }, { credits: 5, tokens: 110, compaction: true }],
  [
    "tool.execution_start",
    { toolCallId: "c", toolName: "ask_user", arguments: { message: "Colour?" } },
    { kind: "dialog", key: "c", open: true, text: "Colour?" },
  ],
  ["tool.execution_complete", result("User cancelled the request."), { kind: "dialog", key: "c", open: false }],
  ["tool.execution_complete", refusal("The user rejected this tool call. User feedback: no"), { denied: true }],
  ["tool.execution_complete", refusal("Denied by preToolUse hook: 2 gaps"), { ok: false, denied: false }],
  ["tool.execution_complete", result("\n<shellId: 1 completed with exit code 7>"), { exitCode: 7 }],
  [
    "tool.execution_complete",
    result("<command with shellId: slow is still running after 30 seconds. The command is still running.>"),
    { key: "shell:slow", running: true },
  ],
  [
    "tool.execution_complete",
    result("<command started in detached background with shellId: 0>"),
    { key: "shell:0", running: true, detached: true },
  ],
  [
    "tool.execution_complete",
    result("<detached command with shellId: 0 completed with exit code 2>"),
    { key: "shell:0", running: false },
  ],
  [
    "system.notification",
    { kind: { type: "shell_detached_completed", shellId: "1" } },
    { key: "shell:1", running: false },
  ],
  [
    "tool.execution_complete",
    { ...result("An image."), toolUsage: { requestId: "r", ...spent } },
    { kind: "usage", id: "tool-usage:r", credits: 5, tokens: 110 },
  ],
  ["session.usage_record", { usage: { cost: 1, copilotUsage: { totalNanoAiu: 0 } } }, { credits: null }],
  ["session.usage_record", { usage: { cost: 0, copilotUsage: { totalNanoAiu: 0 } } }, { credits: 0 }],
  ["session.usage_record", { usage: { cost: 1, ...spent } }, { credits: 5 }],
  ["assistant.message", { content: "First", chunkIndex: 0, chunkCount: 2 }, { kind: "message", final: false }],
  ["session.error", { errorType: "authentication", statusCode: 401 }, { cause: "sign-in" }],
  ["session.error", { errorType: "query", statusCode: 402 }, { cause: "quota" }],
  ["session.error", { errorType: "quota", statusCode: 429 }, { cause: "quota" }],
  ["session.error", { errorType: "query", statusCode: 503 }, { cause: "outage" }],
  ["session.error", { errorType: "query", statusCode: 400, message: "bad timeout" }, { cause: "other" }],
  ["session.error", { errorType: "query", message: "connect ECONNREFUSED" }, { cause: "outage" }],
];

test.each(CASES)("%s %j means %j", (type, data, expected) => {
  expect(toActivity({ id: "1", type, data })).toContainEqual(expect.objectContaining(expected));
});

test("a background agent is the main agent's to wait for", () => {
  const record = { id: "1", type: "subagent.started", agentId: "a", data: { executionMode: "background" } };
  expect(toActivity(record)).toMatchObject([{ kind: "background", key: "agent:a", running: true, subagent: false }]);
});

test("a shell's note that is not the last line of a result is no job to wait for", () => {
  const content = "<command started in background with shellId: 0>\nis a line in a file";
  const activities = toActivity({ id: "1", type: "tool.execution_complete", data: result(content) });
  expect(activities.filter(({ kind }) => kind === "background")).toEqual([]);
});

test("an unknown record means nothing, and a changed one never throws", () => {
  expect([null, 1, {}, { id: "1", type: "session.novelty" }].flatMap(toActivity)).toEqual([]);
  const property = fc.property(fc.constantFrom(...CASES), fc.nat(), fc.jsonValue(), ([type, data], pick, value) => {
    const keys = Object.keys(data);
    const ids = toActivity({ id: "1", type, data: { ...data, [keys[pick % keys.length]]: value } }).map(({ id }) => id);
    expect(new Set(ids).size).toBe(ids.length);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  ["mcp__goal__goal_system_finish", {}, { role: "goal" }],
  ["other-update_goal", {}, { role: "goal" }],
  ["apply_patch", "*** Begin Patch\n*** Update File: a.ts\n", { role: "edit", path: "a.ts" }],
  ["view", '{"path":"a.ts"}', { role: "read", path: "a.ts" }],
  ["rg", { pattern: "x", path: "src" }, { role: "read", path: null }],
  ["powershell", { command: "dir" }, { role: "shell", command: "dir" }],
  ["report_intent", null, { role: "bookkeeping" }],
  ["constructor", {}, { role: "other" }],
])("the tool %s with %j is %j", (name, args, expected) => {
  expect(describeCall(name, args)).toMatchObject(expected);
});

test("a repeated call compares equal whatever its description and key order", () => {
  expect(describeCall("bash", { mode: "sync", command: "ls", description: "Look" })).toEqual(
    describeCall("bash", { command: "ls", description: "Look again", mode: "sync" }),
  );
});

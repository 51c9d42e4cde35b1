// Hooks answered one by one, for what the real CLI cannot be made to send, or sends too slowly to try in bulk.
import { appendFileSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { onPath } from "../../src/agent/copilot/locate";
import { transcriptPath } from "../../src/agent/copilot/transcript";
import { answerHook } from "../../src/integrations/plain/answer";
import { readGoalRequest } from "../../src/integrations/plain/goal-request";
import { callGoal } from "../../src/integrations/requests/goal-service";
import { ANSWER_PROJECT } from "../support/goals";
import { createSandbox } from "../support/sandbox";
import { goalsOf, installedSandbox, NEW_GOAL, treeOf } from "./installed";

function session(sessionId = "s1", sandbox = createSandbox(ANSWER_PROJECT)) {
  const { env, dir: cwd } = sandbox;
  const send = async (event: string | undefined, payload: object) => {
    const lines = (await answerHook(JSON.stringify(payload), { event, env }))
      .split("\n")
      .map((line) => JSON.parse(line));
    return { ...lines.at(-1), ...(lines.length > 1 && { notice: lines[0].message }) };
  };
  const hook = (event: string, fields: object = {}) => send(event, { sessionId, cwd, ...fields });
  const local = (name: string, fields: object = {}) =>
    send(undefined, {
      hook_event_name: name,
      session_id: sessionId,
      cwd,
      timestamp: "2026-01-01T00:00:00Z",
      ...fields,
    });
  const transcript = transcriptPath(env, sessionId);
  const record = (type: string, data: object = {}) => {
    mkdirSync(dirname(transcript), { recursive: true });
    const event = { type, data, id: crypto.randomUUID(), timestamp: new Date().toISOString() };
    appendFileSync(transcript, `${JSON.stringify(event)}\n`);
  };
  const say = (prompt: string) => hook("userPromptSubmitted", { prompt });
  const ran = (toolName: string, toolArgs: object = {}) => hook("postToolUse", { toolName, toolArgs });
  return { sandbox, hook, local, record, say, ran, transcript, goal: () => goalsOf(sandbox)[0] };
}

test.each([
  ["/goal fix it and keep going until it works", "fix it and keep going until it works"],
  ["New goal: fix it", "fix it"],
  ["OK, goal mode - fix it", "fix it"],
  ["Keep working until this is done:\nfix it", "fix it"],
  ["Please turn this into a goal.", ""],
  [
    "The user set this explicit autopilot objective with /autopilot:\n\nfix it\n\nWork autonomously toward this objective.",
    "fix it",
  ],
])("%j asks for a goal", (prompt, line) => {
  expect(readGoalRequest(prompt)).toEqual({ kind: "open", line });
});

test.each([
  "Why is there no escape from this loop?",
  "Goal mode is broken, why?",
  "What does /goal do?",
  "/goals",
  "Add a new goal: column to the table",
  "Continue the goal tracker refactoring",
  "Do not continue the goal",
  "Goal: work until this is done.",
])("%j asks nothing of goals", (prompt) => {
  expect(readGoalRequest(prompt)).toBeUndefined();
});

test("a malformed payload gets no opinion, and changes nothing", async () => {
  const { sandbox, say } = session();
  await say(NEW_GOAL);
  const before = treeOf(sandbox.root);
  const quiet = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => quiet.mockRestore());
  const payloads = ["", "{", "null", "[]", "7", "{}", '{"sessionId":7}', '{"sessionId":""}', "\0\uffff"];
  payloads.push(JSON.stringify({ sessionId: "../../x", prompt: NEW_GOAL, toolName: "bash", cwd: sandbox.dir }));
  for (const event of ["userPromptSubmitted", "agentStop", "preToolUse", "permissionRequest", "postToolUse", "nope"]) {
    for (const payload of payloads) expect(await answerHook(payload, { event, env: sandbox.env })).toBe("{}");
  }
  expect(treeOf(sandbox.root)).toEqual(before);
});

test("the installed command lines need only git, take a large payload, and exit 0 on rubbish or with the runtime gone", async () => {
  const sandbox = installedSandbox();
  const { hooks } = JSON.parse(sandbox.read(join(sandbox.copilotHome, "hooks/goal-shell.json")));
  const run = (event: string, input: string, env = {}) =>
    sandbox.run("/bin/sh", ["-c", hooks[event][0].bash], { input, env });
  // Neither jq nor bash is on this PATH.
  const PATH = join(sandbox.root, "bin");
  symlinkSync(onPath("git", sandbox.env)[0], join(PATH, "git"));
  const ask = (fields: object) => JSON.stringify({ sessionId: "s1", cwd: sandbox.dir, ...fields });
  expect(await run("preToolUse", "{rubbish", { PATH: "" })).toMatchObject({ exitCode: 0, stdout: "{}" });
  expect(await run("preToolUse", "x".repeat(17 << 20))).toMatchObject({ exitCode: 0, stdout: "{}" });
  // With no goal at work, or under goal-shell, Node is not even started.
  expect(await run("postToolUse", "{}")).toMatchObject({ exitCode: 0, stdout: "" });
  expect(await run("agentStop", "{}", { GOAL_SHELL_SOCKET: "none" })).toMatchObject({ exitCode: 0, stdout: "" });
  const opening = ask({ prompt: "New goal: Tidy up --drift-reminder 1" });
  expect((await run("userPromptSubmitted", opening, { PATH })).stdout).toContain("<objective>Tidy up");
  const large = ask({ toolName: "bash", toolResult: { textResultForLlm: "a line of output\n".repeat(500_000) } });
  expect((await run("postToolUse", large, { PATH })).stdout).toContain("since your last checkpoint");
  rmSync(join(sandbox.copilotHome, "goal-shell"), { recursive: true });
  expect(await run("preToolUse", "{}")).toMatchObject({ exitCode: 0, stdout: "" });
});

test("drift draws two reminders and never a denial; goal tools are no drift, and it does not outlast the pass", async () => {
  const { say, ran, hook } = session();
  await say(NEW_GOAL);
  const reminded = async (n: number) => (await ran("bash", { command: `echo ${n}` })).additionalContext;
  for (const name of ["goalSystem-goal_system_update", "goal-goal_system_status", "report_intent"]) await ran(name);
  const heard = [];
  for (let n = 1; n <= 7; n += 1) heard.push(await reminded(n));
  expect(heard.flatMap((text, index) => (text ? [index + 1] : []))).toEqual([3, 5]);
  expect(await hook("preToolUse", { toolName: "bash" })).toEqual({});
  expect(await hook("permissionRequest", { toolName: "bash" })).toEqual({});
  await hook("agentStop");
  expect([await reminded(8), await reminded(9), await reminded(10)]).toEqual([
    undefined,
    undefined,
    expect.any(String),
  ]);
});

test("stops are refused more than once, until the goal stalls; a subagent's stop is never judged", async () => {
  const { sandbox, say, hook, goal } = session();
  sandbox.write(join(sandbox.goalHome, "config.json"), '{"notify":"cat >> ../notified.json"}');
  await say(NEW_GOAL);
  expect(await hook("agentStop", { sessionId: "child", agentId: "child", parentAgentId: "s1" })).toEqual({});
  expect(await hook("agentStop")).toMatchObject({ decision: "block" });
  expect(await hook("agentStop", { stop_hook_active: true })).toMatchObject({ decision: "block" });
  expect(await hook("agentStop", { stopHookActive: true })).toEqual({ notice: expect.stringContaining("Stalled") });
  expect(goal()).toMatchObject({ outcome: "stalled", passes: 3 });
  await say("continue");
  expect(await hook("agentStop")).toEqual({});
  expect(JSON.parse(sandbox.read("../notified.json")).outcome).toBe("stalled");
  expect(goal().status).toBe("paused");
  expect((await say("Continue the goal.")).additionalContext).toContain("<objective>Make the answer 42");
});

test("a stop at a limit runs the checks on the files that were left", async () => {
  const { sandbox, say, ran, hook, record, goal } = session();
  await say(`${NEW_GOAL} --max-credits 1`);
  sandbox.write("answer.txt", "42\n");
  record("session.usage_record", { usage: { copilotUsage: { totalNanoAiu: 1e9 } } });
  await ran("bash");
  expect(goal()).toMatchObject({ cause: "credit-limit", checks: [{ state: expect.not.stringMatching("pass") }] });
  expect(await hook("agentStop")).toEqual({ notice: expect.stringContaining("--max-credits") });
  expect(goal()).toMatchObject({ cause: "credit-limit", checks: [{ state: "pass" }] });
});

test("a goal taken up in a new session is the same goal, and lets go of the old session", async () => {
  const first = session();
  const second = session("s2", first.sandbox);
  await first.say(NEW_GOAL);
  const { id } = first.goal();
  expect((await second.say("Continue the goal")).additionalContext).toContain("<objective>Make the answer 42");
  expect(goalsOf(first.sandbox)).toMatchObject([{ id, sessionId: "s2", status: "active" }]);
  expect(await first.hook("agentStop")).toEqual({});
  expect(await second.hook("agentStop")).toMatchObject({ decision: "block" });
});

test("a repeated call ends the pass, and an agent that works on is stopped", async () => {
  const { say, ran, hook, goal } = session();
  await say(NEW_GOAL);
  for (let n = 1; n < 10; n += 1) await ran("bash", { command: "ls" });
  expect((await ran("bash", { command: "ls" })).additionalContext).toContain("10 times. End your turn now");
  expect(await hook("permissionRequest", { toolName: "bash" })).toMatchObject({ behavior: "deny", interrupt: true });
  expect(goal().outcome).toBe("stalled");
});

test("a loop of denied calls, which fires no hook after a call, still meets the credit cap", async () => {
  const { say, hook, record } = session();
  await say(`${NEW_GOAL} --max-credits 2`);
  const ask = () => {
    record("session.usage_record", { usage: { copilotUsage: { totalNanoAiu: 1e9 } } });
    return hook("permissionRequest", { toolName: "bash" });
  };
  expect(await ask()).toEqual({});
  expect(await ask()).toMatchObject({ interrupt: true, message: expect.stringContaining("--max-credits") });
});

test("a pass over its timeout is told to end, and the next one begins", async () => {
  const { say, ran, hook } = session();
  await say(`${NEW_GOAL} --pass-timeout 10m`);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 11 * 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  expect((await ran("bash")).additionalContext).toContain("pass timeout of 10m. End your turn");
  expect((await hook("agentStop")).reason).toContain("Your last turn was ended");
  expect(await ran("view")).toEqual({});
});

test("an interrupt pauses the goal, a question leaves it so, and plan mode or background work is not judged", async () => {
  const { say, hook, record, goal } = session();
  await say(NEW_GOAL);
  record("abort");
  expect((await say("What is this file?")).notice).toContain("you interrupted Copilot");
  expect(await hook("agentStop")).toEqual({});
  await say("keep going");
  expect(goal()).toMatchObject({ status: "active", passes: 2 });

  record("session.mode_changed", { newMode: "plan" });
  expect(await hook("agentStop")).toEqual({ notice: expect.stringContaining("plan mode") });
  record("session.mode_changed", { newMode: "interactive" });
  record("tool.execution_complete", {
    success: true,
    result: { content: "<command started in background with shellId: 1>" },
  });
  expect((await hook("agentStop")).reason).toContain("background work is still running");
  expect((await hook("agentStop", { stop_hook_active: true })).reason).toContain("you stopped early");
  await hook("sessionEnd", { reason: "user_exit" });
  expect(goal()).toMatchObject({ status: "paused", passes: 3, reason: "Paused: Copilot was closed." });
});

test("a hook reads only what is new in the transcript, and what came before the goal is not its cost", async () => {
  const { sandbox, say, ran, record, transcript, goal } = session();
  const spend = () => record("session.usage_record", { usage: { copilotUsage: { totalNanoAiu: 1e9 } } });
  spend();
  await say(NEW_GOAL);
  spend();
  record("assistant.message", { content: "x".repeat(1000) });
  await ran("bash");
  // Were the old records read again, their new ids would be paid for again.
  sandbox.write(transcript, readFileSync(transcript, "utf8").replace(/"id":"..../g, '"id":"zzzz'));
  spend();
  await Promise.all([ran("view"), ran("grep"), ran("glob")]);
  expect(goal()).toMatchObject({ credits: 2, drift: 4 });
});

test("with several goals, a faulty check or a misspelt limit, the person is told and no model call is made", async () => {
  const { sandbox, say, goal } = session();
  const refused = (text: string) => ({ handled: true, responseContent: expect.stringContaining(text) });
  expect(await say('New goal: x --check "no-such-command"')).toEqual(refused("cannot start"));
  expect(await say("New goal: x --max-pases 3")).toEqual(refused("Did you mean --max-passes"));
  expect(goal()).toBeUndefined();
  expect(await say("Continue the goal")).toEqual({});

  await session("other", sandbox).say("New goal: One");
  await session("third", sandbox).say("New goal: Two");
  expect(await say("Continue the goal")).toEqual(refused('say "continue goal ID"'));
  const { id } = goal();
  await say(`Continue goal ${id.slice(0, 8)}`);
  expect(goalsOf(sandbox).find((one) => one.id === id)?.sessionId).toBe("s1");
  expect(await session("third", sandbox).hook("agentStop")).toEqual({});
});

test("a password in the prompt or the transcript is not stored", async () => {
  const { sandbox, say, ran, record } = session();
  await say("New goal: Log in with password=hunter2secret and Authorization: Bearer abcdef123456");
  record("assistant.message", { content: "I used password=hunter2secret" });
  record("tool.execution_start", {
    toolCallId: "1",
    toolName: "bash",
    arguments: { command: "x password=hunter2secret" },
  });
  await ran("view");
  expect(JSON.stringify(treeOf(sandbox.goalHome))).not.toMatch(/hunter2|abcdef123456/);
});

test("VS Code's Local harness gets the same rules in its own dialect, and is never granted a permission", async () => {
  const { sandbox, local, goal } = session();
  const specific = async (name: string, fields = {}) => (await local(name, fields)).hookSpecificOutput;
  const opened = await local("UserPromptSubmit", { prompt: NEW_GOAL });
  expect(opened.hookSpecificOutput.additionalContext).toContain("<objective>Make the answer 42");
  expect(opened.systemMessage).not.toContain("<objective>");
  const read = { tool_name: "read_file", tool_input: { filePath: sandbox.path("answer.txt") }, tool_response: "41" };
  expect(await local("PreToolUse", read)).toEqual({});
  await local("PreCompact");
  expect((await specific("PostToolUse", read)).additionalContext).toContain("from goal-shell's record");
  const drifted = [];
  for (const query of ["a", "b", "c"]) {
    const search = { tool_name: "grep_search", tool_input: { query } };
    expect(await local("PreToolUse", search)).toEqual({});
    drifted.push(await local("PostToolUse", search));
  }
  const additionalContext = expect.stringContaining("3 tool calls since your last checkpoint");
  expect(drifted).toContainEqual({ hookSpecificOutput: { hookEventName: "PostToolUse", additionalContext } });

  const claim = { tool_name: "mcp_goal_goal_system_finish", tool_input: { summary: "The answer is now 42." } };
  await local("SubagentStart", { agent_id: "a" });
  expect(await specific("PreToolUse", claim)).toMatchObject({ permissionDecision: "deny" });
  await local("SubagentStop", { agent_id: "a" });
  const updatedInput = { ...claim.tool_input, sessionId: "s1", cwd: sandbox.dir };
  expect(await specific("PreToolUse", claim)).toEqual({ hookEventName: "PreToolUse", updatedInput });
  expect(await specific("Stop")).toEqual({
    hookEventName: "Stop",
    decision: "block",
    reason: expect.stringContaining("expected 42, got 41"),
  });

  sandbox.write("answer.txt", "42\n");
  const call = { ...updatedInput, env: sandbox.env, input: claim.tool_input };
  await callGoal({ ...call, verb: "finish", via: "tool", actor: "agent" });
  expect(goal().status).toBe("active");
  expect(await local("Stop", { stop_hook_active: true })).toEqual({ systemMessage: expect.stringContaining("Proved") });
});

test("a step of ten minutes counts towards the time limit, and ten minutes between turns do not", async () => {
  const { say, ran, goal } = session();
  const [date, awake] = [Date.now, process.hrtime.bigint];
  let skipped = 0;
  vi.spyOn(Date, "now").mockImplementation(() => date() + skipped);
  vi.spyOn(process.hrtime, "bigint").mockImplementation(() => awake() + BigInt(skipped) * 1_000_000n);
  onTestFinished(() => void vi.restoreAllMocks());
  await say(`${NEW_GOAL} --max-time 9m`);
  skipped += 600_000;
  await say("Go on with it");
  expect(goal().status).toBe("active");
  skipped += 600_000;
  await ran("bash", { command: "make" });
  expect(goal().cause).toBe("time-limit");
});

test.each([
  [402, "exhausted", "quota"],
  [401, "error", "signed-out"],
  [503, "error", "copilot-failed"],
])("a session that ends on HTTP %i leaves the goal %s, as a host would", async (statusCode, outcome, cause) => {
  const { say, hook, record, goal } = session();
  await say(NEW_GOAL);
  record("session.error", { message: "No", statusCode });
  await hook("sessionEnd", { reason: "error" });
  expect(goal()).toMatchObject({ outcome, cause });
});

test("the person's words are kept, an answer unblocks, and a changed goal is announced", async () => {
  const { sandbox, say, hook, ran, record, goal } = session();
  const call = (verb, more) => callGoal({ verb, actor: "person", cwd: sandbox.dir, env: sandbox.env, ...more });
  await say(NEW_GOAL);
  record("user.message", { content: "Actually, no newline", delivery: "steering" });
  const { reason } = await hook("agentStop");
  expect(reason).toMatch(/^Goal still open: now that you have answered the user/);
  await say(reason);
  await say("<system_notification>A shell has exited</system_notification>");
  await say('/goal --require "Is one line"');
  await say('/goal --require "Has digits only"');
  await call("tell", { note: "Leave check.sh alone" });
  expect((await ran("bash", { command: "ls" })).additionalContext).toMatch(/R1.*R2.*no newline.*check\.sh alone/s);

  record("tool.execution_start", { toolCallId: "c1", toolName: "goal-goal_system_block", arguments: {} });
  const blocked = await call("block", { via: "tool", sessionId: "s1", input: { blockers: ["Which file?"] } });
  expect(blocked).toMatchObject({ goal: { cause: "agent-blocked" } });
  expect((await say("answer.txt")).additionalContext).toContain("the blocker may be gone");
  expect(goal()).toMatchObject({ status: "active", passes: 1 });
  expect(goal().steering.flatMap(({ text }) => text ?? [])).toEqual([
    "Actually, no newline",
    "Leave check.sh alone",
    "answer.txt",
  ]);
  const { stdout } = await sandbox.goalctl(["set", "--require", "Is one line"]);
  expect(stdout).toContain('Dropped from require: "Has digits only".');
});

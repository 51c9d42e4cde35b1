import { existsSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { expect, test } from "vitest";
import { createGoalServer, type GoalServerOptions } from "../../src/integrations/mcp/server";
import { project } from "../cli/harness";
import { GOALCTL, type Sandbox } from "../support/sandbox";
import { until } from "../support/until";

const VERBS = ["status", "open", "checkpoint", "update", "finish", "close", "block", "cancel"];
const CLAIM = { summary: "Set the answer to 42.", inspectionEvidence: ["Read answer.txt and check.sh"] };

async function connect(sandbox: Sandbox, transport) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  sandbox.onCleanUp(() => client.close());
  const call = async (name: string, args = {}, options = {}) => {
    const request = { name: name.includes("_") ? name : `goal_system_${name}`, arguments: args };
    const { content, isError, structuredContent } = await client.callTool(request, undefined, options);
    return {
      isError,
      said: (content as { text: string }[])[0]?.text,
      ...JSON.parse(JSON.stringify(structuredContent)),
    };
  };
  return { call, tools: async () => (await client.listTools()).tools };
}

function spawned(sandbox: Sandbox, ...args: string[]) {
  const { dir: cwd, env } = sandbox;
  return connect(
    sandbox,
    new StdioClientTransport({ command: process.execPath, args: [GOALCTL, "mcp", ...args], cwd, env }),
  );
}

async function served(sandbox: Sandbox, { env, ...options }: Partial<GoalServerOptions> = {}) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  await createGoalServer({ cwd: sandbox.dir, env: { ...sandbox.env, ...env }, ...options }).connect(far);
  return connect(sandbox, near);
}

test("goalctl mcp serves eight tools that take the person's goal to its proof, with progress on the way", async () => {
  const { sandbox, open, fix } = project();
  const { id } = await open();
  const { call, tools } = await spawned(sandbox);
  const listed = await tools();
  expect(listed.map(({ name }) => name)).toEqual(VERBS.map((verb) => `goal_system_${verb}`));
  expect(Object.keys(listed[4]?.inputSchema.properties ?? {})).toEqual(
    expect.arrayContaining(["summary", "issueResolutions", "completionAudit", "sessionId", "cwd"]),
  );

  const session = { sessionId: "s1" };
  expect(await call("checkpoint", { ...session, remaining: ["Change it"] })).toMatchObject({
    isError: false,
    ok: true,
    action: "checkpoint",
    goal: { id, sessionId: "s1", remaining: ["Change it"] },
  });
  expect(await call("finish", { ...session, ...CLAIM })).toMatchObject({
    isError: true,
    ok: false,
    error: expect.stringContaining("got 41"),
  });
  fix();
  const progress: unknown[] = [];
  const finished = await call(
    "finish",
    { ...session, ...CLAIM, doneSoFar: ["T1"] },
    { onprogress: (note) => progress.push(note) },
  );
  expect(finished.goal).toMatchObject({ completionStatus: "complete", basis: "proved" });
  expect(progress).toContainEqual({ progress: 1, message: "Running sh check.sh" });
  expect(await call("status", session)).toMatchObject({ isError: false, ok: true, goal: null });
});

test("--tools simple serves three tools under the same rules", async () => {
  const { sandbox, person, fix } = project({ ".goal-shellrc.json": '{"check": ["sh check.sh"]}' });
  await person("trust");
  const { call, tools } = await spawned(sandbox, "--tools", "simple");
  expect((await tools()).map(({ name }) => name)).toEqual(["get_goal", "create_goal", "update_goal"]);
  await call("create_goal", { objective: "Make the answer 42" });
  await call("update_goal", { status: "active", summary: "Found the file" });
  expect((await call("get_goal")).goal.history).toMatchObject([{ note: "Found the file" }]);
  expect((await call("update_goal", { status: "paused" })).said).toContain("status must be one of");
  expect((await call("update_goal", { status: "complete", ...CLAIM })).isError).toBe(true);
  fix();
  expect((await call("update_goal", { status: "complete", ...CLAIM })).goal.basis).toBe("proved");
  await call("create_goal", { objective: "Deploy it" });
  expect((await call("update_goal", { status: "blocked", summary: "Run az login first" })).goal.blockers).toEqual([
    "Run az login first",
  ]);
});

test("the lean set lists the same tools in under half the bytes, and still takes every argument", async () => {
  const { sandbox } = project();
  const [full, lean] = [await served(sandbox), await served(sandbox, { tools: "lean" })];
  expect(await lean.tools()).toHaveLength(8);
  expect(JSON.stringify(await lean.tools()).length).toBeLessThan(JSON.stringify(await full.tools()).length / 2);
  expect((await lean.call("open", { objective: "Tidy up", scope: ["src only"] })).goal.scope).toEqual(["src only"]);
});

test("a tool cannot supply a check, replace the person's goal, or reach another session's", async () => {
  const { sandbox, open, goal } = project();
  const before = await open("--session-id", "main");
  const { call } = await served(sandbox);
  expect((await call("open", { sessionId: "main", objective: "Less", replaceExisting: true })).said).toContain(
    "only the user can replace",
  );
  for (const args of [{}, { sessionId: "other" }, { id: before.id }])
    expect((await call("cancel", args)).said).toBe("No goal is open.");
  expect(await goal()).toEqual(before);
  const own = await call("open", {
    sessionId: "other",
    objective: "Mine",
    check: ["touch ran"],
    options: { check: ["touch ran"] },
  });
  expect([own.goal.checks, sandbox.exists("ran")]).toEqual([[], false]);
});

test("inside Copilot the session comes from the environment, and results are brief", async () => {
  const { sandbox, open } = project();
  const { id } = await open("--session-id", "main");
  const { call, tools } = await served(sandbox, { env: { COPILOT_AGENT_SESSION_ID: "main" } });
  expect(JSON.stringify(await tools())).not.toContain("sessionId");
  expect(await call("checkpoint", { historyNote: "Looked" })).toEqual({
    isError: false,
    said: "Saved.",
    ok: true,
    action: "checkpoint",
    goal: { id, status: "active" },
  });
  expect((await call("status", { sessionId: "other" })).said).toContain("Leave out the session id");
});

test("under goal-shell it has no tools, unless told to", async () => {
  const { sandbox } = project({}, { git: false });
  const env = { GOAL_SHELL_SOCKET: join(sandbox.root, "socket") };
  const aside = await served(sandbox, { env });
  expect(await aside.tools()).toEqual([]);
  expect((await aside.call("status")).isError).toBe(true);
  expect(await (await served(sandbox, { env, always: true })).tools()).toHaveLength(8);
});

test("bad arguments are errors that change nothing, and calls sent together land in order", async () => {
  const { sandbox, open, goal } = project();
  const before = await open();
  const { call } = await served(sandbox);
  const cases: [string, object, string][] = [
    ["approve", {}, "There is no tool"],
    ["checkpoint", { doneSoFar: [{}] }, "must be text"],
    ["checkpoint", { sessionId: 7, doneSoFar: ["x"] }, "sessionId must be text"],
    ["checkpoint", { doneSoFar: ["x".repeat(2_000_000)] }, "over the limit"],
    ["close", {}, "needs a completionStatus"],
    ["open", { objective: "x", completionStatus: "complete" }, "cannot be opened as complete"],
  ];
  for (const [verb, args, error] of cases)
    expect(await call(verb, args)).toMatchObject({ isError: true, ok: false, error: expect.stringContaining(error) });
  expect(await goal()).toEqual(before);
  await Promise.all([
    call("checkpoint", { doneSoFar: "First" }),
    call("block", { blockers: "Run az login first", doneSoFar: "Second" }),
  ]);
  expect((await goal()).doneSoFar).toEqual(["First", "Second"]);
});

test("a guard sees each call first, and may refuse it", async () => {
  const { sandbox, open, goal } = project();
  await open();
  const guard: GoalServerOptions["guard"] = async (call, next) =>
    call.verb === "status" ? next(call) : { ok: false, error: "Not you." };
  const { call } = await served(sandbox, { guard });
  expect((await call("cancel")).said).toBe("Not you.");
  expect((await call("status")).goal).toEqual(await goal());
});

test("cancelling a call ends its check, and the server carries on", async () => {
  const { sandbox, open } = project();
  const started = join(sandbox.root, "started");
  await open("--guard", `test ! -e slow || { touch ${started}; sleep 600; }`);
  sandbox.write("slow", "");
  const { call } = await served(sandbox);
  const cancellation = new AbortController();
  const finishing = call("finish", CLAIM, { signal: cancellation.signal });
  await until(() => existsSync(started));
  cancellation.abort();
  await expect(finishing).rejects.toThrow();
  // Writes go one at a time, so this is answered only once the check has ended.
  expect((await call("checkpoint", { historyNote: "Still here" })).goal).toMatchObject({
    status: "active",
    summary: null,
  });
});

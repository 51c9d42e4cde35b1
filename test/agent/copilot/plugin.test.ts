import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { formatHookAnswer, MAX_STOP_BLOCKS, parseHook } from "../../../src/agent/copilot/hook-payload";
import { writePlugin } from "../../../src/agent/copilot/plugin";
import { Transcript } from "../../../src/agent/copilot/transcript";
import { createSandbox } from "../../support/sandbox";
import { bash, goalTool, inOrder, taskComplete } from "../../support/script";

const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));

async function plugged(answer, env = process.env) {
  const box = createSandbox({}, { git: false });
  const [dir, socket, activeFlag] = ["plug in's", "a 'b' $c", "act ive"].map((name) => join(box.root, name));
  const hooks = [];
  const server = createServer(async (request, response) => {
    hooks.push(parseHook(request.url.replace("/hook/", ""), await text(request)));
    response.end(JSON.stringify(formatHookAnswer(answer(hooks.at(-1)) ?? {})));
  });
  await once(server.listen(socket), "listening");
  box.onCleanUp(() => server.close());
  const scripts = { mcpScript: fixture("mcp.mjs") };
  return { box, dir, socket, activeFlag, hooks, server, ...writePlugin(dir, { ...scripts, socket, activeFlag }, env) };
}

test("the real Copilot allows only our tools, reports calls only while active, and honours eight refusals", async () => {
  const { box, socket, activeFlag, hooks, args, env } = await plugged(({ name }) => {
    if (name === "agentStop") return { refusal: "Goal: go on" };
    return name === "postToolUse" ? { context: "A reminder" } : undefined;
  });
  const activate = () => {
    box.write(activeFlag, "");
    return goalTool("finish");
  };
  const model = await box.startModel(inOrder([goalTool("finish"), activate, bash("touch x")]));
  await box.runCopilot(args, { env, input: "Go" });

  expect(model.requests[1].lastText).toBe(socket);
  expect(model.requests[2].lastText).toContain("A reminder");
  expect(box.exists("x")).toBe(false);
  expect(hooks[0]).toMatchObject({ name: "userPromptSubmitted", prompt: "Go", cwd: box.dir, subagent: false });
  expect(hooks.filter(({ name }) => name === "preToolUse")).toMatchObject([{ call: { command: "touch x" } }]);
  expect(hooks.filter(({ name }) => name === "postToolUse")).toMatchObject([
    { call: { role: "goal" }, output: socket },
  ]);

  const stop = hooks.find(({ name }) => name === "agentStop");
  const seen = await new Transcript(stop.transcriptPath, { from: "start" }).read();
  expect(seen).toContainEqual(expect.objectContaining({ kind: "hook", name: "agentStop", stamp: stop.stamp }));
  expect(seen).toContainEqual(expect.objectContaining({ kind: "dialog", text: "Permission (shell): touch x" }));
  expect(seen).toContainEqual(expect.objectContaining({ kind: "tool-end", denied: true }));
  expect(seen.filter(({ text }) => text === "Goal: go on")).toHaveLength(MAX_STOP_BLOCKS);
});

test("without curl the hooks run on Node, and can deny task_complete", async () => {
  const { box, args, env } = await plugged(
    ({ summary }) => (summary === "early" ? { denial: "Not yet" } : undefined),
    {},
  );
  const model = await box.startModel(inOrder([taskComplete("early"), taskComplete("done")]));
  await box.runCopilot([...args, "--autopilot"], { env, input: "Go" });
  expect(model.requests).toHaveLength(2);
  expect(model.requests[1].lastText).toContain("Not yet");
});

test.each([
  ["curl", process.env],
  ["Node", {}],
])("with goal-shell gone, a hook on %s says nothing and succeeds", async (_, pluginEnv) => {
  const { box, dir, server, env } = await plugged(() => undefined, pluginEnv);
  await once(server.close(), "close");
  const [{ bash: command }] = JSON.parse(box.read(join(dir, "hooks.json"))).hooks.preToolUse;
  const result = await box.run("bash", ["-c", command], { env, input: "{}" });
  expect(result).toMatchObject({ exitCode: 0, stdout: "", stderr: "" });
});

test.each([
  ["agentStop", "{"],
  ["agentStop", { timestamp: 1 }],
  ["postToolUse", { sessionId: "s", timestamp: 1 }],
  ["sessionEnd", { sessionId: "s", timestamp: 1 }],
])("%s with the payload %j is no hook of ours", (name, payload) => {
  expect(parseHook(name, payload)).toBeUndefined();
});

test("a subagent's stop is told from the main agent's", () => {
  expect(parseHook("agentStop", { sessionId: "s", timestamp: 1, agentId: "s" }).subagent).toBe(true);
});

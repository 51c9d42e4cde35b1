import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listServers } from "../../src/process/servers";
import { finish, startRun } from "../support/goals";
import { createSandbox } from "../support/sandbox";
import { bash, inOrder, say } from "../support/script";
import { until } from "../support/until";
import { freePort, routes, webApp } from "../support/web-app";

const holders = (port: number) => listServers().filter(({ ports }) => ports.includes(port));

test("a server that the agent left running never answers for a check, and an MCP server and the person's own are spared", async () => {
  const [port, toolPort, ownPort] = [await freePort(), await freePort(), await freePort()];
  const sandbox = createSandbox(webApp(port));
  sandbox.onCleanUp(() => holders(port).map(({ pid }) => process.kill(pid)));
  // This is what a `!` command leaves, in a shell that has since ended.
  const env = { ...sandbox.env, COPILOT_CLI: "1", GOAL_SHELL_SOCKET: "/tmp/0-gone/socket" };
  const listen = `require("net").createServer().listen(${ownPort}, "127.0.0.1")`;
  const own = spawn(process.execPath, ["-e", listen], { cwd: sandbox.dir, env, detached: true, stdio: "ignore" });
  sandbox.onCleanUp(() => own.kill());
  await until(() => holders(ownPort).length > 0);
  const tool = `require("net").createServer().listen(${toolPort}, "127.0.0.1");
    require("readline").createInterface({ input: process.stdin }).on("close", process.exit).on("line", (line) => {
      const { id, method, params } = JSON.parse(line);
      const hello = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "t", version: "1" } };
      const result = { initialize: hello, "tools/list": { tools: [{ name: "t", inputSchema: { type: "object" } }] } }[method];
      const answer = result ? { result } : { error: { code: -32601, message: "unknown" } };
      if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
    });`;
  const mcpServers = { tool: { command: "node", args: ["-e", tool], tools: ["*"] } };
  writeFileSync(join(sandbox.copilotHome, "mcp-config.json"), JSON.stringify({ mcpServers }));
  const route = (answer: number) => `printf '%s' '${routes(answer)}' > routes.js`;
  const serving = (then: typeof finish) => async () => {
    await until(() => holders(port).length > 0);
    return then();
  };
  let toolsAfterClaim = 0;
  const { requests } = await sandbox.startModel(
    inOrder([
      bash(`${route(42)}; node server.js`, { mode: "async", detach: true }),
      serving(() => bash(route(43))),
      finish(),
      () => {
        toolsAfterClaim = holders(toolPort).length;
        return bash(`${route(42)}; nohup node server.js >/dev/null 2>&1 &`);
      },
      serving(finish),
      say("Done."),
    ]),
  );
  const check = ["--check", "node server.js & node ask.js 600", "--inspector", "never"];
  const { goal, stderr } = await startRun(sandbox, ["Answer 42", ...check]).result;
  const told = JSON.stringify(requests[3].body.messages);
  expect(told).toContain("got 43");
  expect(told).toContain(`had left running: \`node server.js\` (port ${port})`);
  expect(toolsAfterClaim).toBe(1);
  expect(goal.basis, stderr).toBe("proved");
  expect(holders(port)).toEqual([]);
  expect(holders(ownPort)).toMatchObject([{ pid: own.pid }]);
});

import { setTimeout as sleep } from "node:timers/promises";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, type CallToolResult, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { version } from "../../../package.json";
import { agentSessionId } from "../../agent/copilot/environment";
import { AGENT_VERBS } from "../../engine/requests";
import { askHost, post } from "../../runner/socket/client";
import { textResult } from "./result";
import { SHELL_TOOLS, TOOL_PREFIX } from "./shell-tool-list";

/** Copilot starts before its host listens. */
const GREETING_TRIES = 100;
const GREETING_RETRY_MS = 100;

/** The MCP server of a Copilot that goal-shell started: it passes each call to the host on `socket`. */
export async function serveShellTools(socket: string, env: NodeJS.ProcessEnv): Promise<void> {
  const sessionId = agentSessionId(env) ?? "";
  const server = new Server({ name: "goal", version }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [...SHELL_TOOLS] }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }): Promise<CallToolResult> => {
    const verb = AGENT_VERBS.find((name) => params.name === `${TOOL_PREFIX}${name}`);
    if (verb === undefined) return textResult({ ok: false, error: `There is no tool ${params.name}.` });
    return textResult(await askHost(socket, { verb, actor: "agent", via: "tool", sessionId, input: params.arguments }));
  });
  await server.connect(new StdioServerTransport());
  await greet(socket, sessionId);
}

/** Copilot starts a server for each new session, which is the first sign of `/clear`, `/new` or a resumed session. */
async function greet(socket: string, sessionId: string): Promise<void> {
  for (let tries = 0; tries < GREETING_TRIES; tries += 1) {
    try {
      await post(socket, "/session", sessionId);
      return;
    } catch {
      await sleep(GREETING_RETRY_MS, undefined, { ref: false });
    }
  }
}

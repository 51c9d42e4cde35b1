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

/** Copilot may start this server before goal-shell listens on its socket. */
const REPORT_TRIES = 100;
const REPORT_RETRY_MS = 100;

/** Serves the tools of a Copilot that goal-shell started, by passing each call to goal-shell on `socket`. */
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
  await reportSession(socket, sessionId);
}

/**
 * Reports the session at once. Copilot starts a server for each session, so this is the first sign of `/clear`, `/new`
 * or a resume.
 */
async function reportSession(socket: string, sessionId: string): Promise<void> {
  for (let tries = 0; tries < REPORT_TRIES; tries += 1) {
    try {
      await post(socket, "/session", sessionId);
      return;
    } catch {
      await sleep(REPORT_RETRY_MS, undefined, { ref: false });
    }
  }
}

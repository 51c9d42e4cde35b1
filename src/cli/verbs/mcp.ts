import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { createGoalServer, type GoalServerOptions } from "../../integrations/mcp/server";
import { callerOf } from "../caller";
import { STOP_SIGNALS } from "../interruptible";
import { note } from "../output";
import type { Invocation } from "../verb";

type McpFlags = Pick<GoalServerOptions, "tools" | "always"> & { cwd?: string };

/** Resolves once it is serving; the process then lasts until stdin ends and every call has its answer. */
export async function mcp({ flags, env }: Invocation<McpFlags>): Promise<number> {
  const { cwd } = callerOf(flags, env);
  if (process.stdin.isTTY)
    note("Serving MCP on stdin and stdout. An MCP client should start this command; Ctrl+D ends it.");
  const server = createGoalServer({ tools: flags.tools, always: flags.always, cwd, env, onNotice: note });
  await server.connect(new StdioServerTransport());
  // Closing aborts the calls under way, which ends their checks and their Inspector.
  for (const signal of STOP_SIGNALS) process.once(signal, () => void server.close());
  return 0;
}

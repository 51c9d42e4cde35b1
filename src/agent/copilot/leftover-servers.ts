import { sep } from "node:path";
import { endServer, hostOf, listServers, type Server } from "../../process/servers";
import { agentSessionId } from "./environment";

/**
 * Ends the servers that the agent's commands left running on the project's code, since they would answer a check with
 * the code as it was. MCP servers, and the servers of another session that is still open, are spared.
 */
export async function endLeftoverServers(root: string, sessionId: string | null): Promise<Server[]> {
  // Copilot sets COPILOT_CLI only for commands. A subagent's have a session of their own.
  const isAgents = ({ env }: Server): boolean =>
    env.COPILOT_CLI === "1" &&
    env.GOAL_SHELL_CHECK === undefined &&
    (agentSessionId(env) === sessionId || hostOf(env) === "this" || hostOf(env) === "ended");
  const runsProject = ({ cwd, command }: Server): boolean =>
    (cwd + sep).startsWith(root + sep) || command.includes(root + sep);
  const servers = listServers().filter((server) => isAgents(server) && runsProject(server));
  await Promise.all(servers.map(endServer));
  return servers;
}

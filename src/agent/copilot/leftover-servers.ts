import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { isInside } from "../../process/is-inside";
import { groupStartedAt } from "../../process/processes";
import { endServer, hostOf, isAgentsCommand, listServers, runsIn, type Server } from "../../process/servers";
import { agentSessionId } from "./environment";

/**
 * Ends the servers that the agent's commands left running on the project's code, since they would answer a check with
 * the code as it was. MCP servers, and the servers of another session that is still open, are spared. So are those
 * of the person's own `!` commands, which only the time of their start tells from the agent's.
 */
export async function endLeftoverServers(
  root: string,
  sessionId: string | null,
  wasWorkingAt: (time: number) => Promise<boolean>,
): Promise<Server[]> {
  // A subagent's commands have a session of their own.
  const isAgents = ({ env }: Server): boolean =>
    isAgentsCommand(env) && (agentSessionId(env) === sessionId || hostOf(env) === "this" || hostOf(env) === "ended");
  const isProjectFile = (path: string): boolean => isInside(root, path) && existsSync(path) && statSync(path).isFile();
  // A browser or an editor that was opened from the project has a connection too, but runs none of its files.
  const runsProject = (server: Server): boolean =>
    server.ports.length > 0
      ? runsIn(root, server)
      : server.command.split(" ").some((word) => isProjectFile(resolve(server.cwd, word)));
  const servers: Server[] = [];
  for (const server of listServers().filter((each) => isAgents(each) && runsProject(each)))
    if (await wasWorkingAt(groupStartedAt(server.pid) ?? 0)) servers.push(server);
  await Promise.all(servers.map(endServer));
  return servers;
}

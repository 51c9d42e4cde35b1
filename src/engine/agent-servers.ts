import { redact } from "../goal/redact";
import { listSome, oneLine } from "../goal/text";
import type { Server } from "../process/servers";
import type { Authors } from "./authors";
import type { EventWriter } from "./event-writer";

export type EndServers = (
  root: string,
  sessionId: string | null,
  wasWorkingAt: (time: number) => Promise<boolean>,
) => Promise<Server[]>;

/** Ends the servers that the agent left running, journals that, and returns what the agent should know of it. */
export async function endAgentServers(
  writer: EventWriter,
  authors: Authors,
  end: EndServers,
): Promise<string | undefined> {
  const servers = await end(writer.goal.cwd, writer.goal.sessionId, authors.startTimeTest());
  if (servers.length === 0) return undefined;
  const names = servers.map(({ command, ports }) => {
    const name = `\`${oneLine(redact(command), 80)}\``;
    return ports.length === 0 ? name : `${name} (port ${ports.join(", ")})`;
  });
  const note = `Before the checks, goal-shell ended what the agent had left running: ${listSome(names)}.`;
  writer.append({ type: "incident", note });
  return `${note} A check must start the server that it needs, unless the user has set --serve.`;
}

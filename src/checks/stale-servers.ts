import { redact } from "../goal/redact";
import { oneLine } from "../goal/text";
import { DATABASE_PORTS } from "../process/confinement/services";
import { watchConnections } from "../process/connections";
import { hostOf, isAgentsCommand, listServers, runsIn, type Server } from "../process/servers";
import { originalOf } from "../workspace/copies/original";
import type { Run } from "./run-check";

/**
 * The servers that would answer a check in `root` with other code than is there: those left running from inside the
 * agent and, for a copy, those of the person's folder and of other copies. Some are the person's, so none is ended.
 */
export function staleServers(root: string, env: NodeJS.ProcessEnv): Server[] {
  // Other agents talk to a local model all the time, and it serves no code of the project's.
  const modelPort = Number(URL.parse(env.COPILOT_PROVIDER_BASE_URL ?? "")?.port);
  const original = originalOf(root);
  const isStale = (server: Server): boolean =>
    (isAgentsCommand(server.env) && (runsIn(root, server) || (!!original && hostOf(server.env) === "this"))) ||
    (!!original && runsIn(original.folder, server));
  return listServers().filter(
    (server) => isStale(server) && !server.ports.some((port) => port === modelPort || DATABASE_PORTS.includes(port)),
  );
}

/** Makes a run, which does not count if one of `servers` was asked during it. */
export async function runApartFrom(servers: readonly Server[], start: () => Promise<Run>): Promise<Run> {
  const watched = async (): Promise<{ run: Run; asked?: Server }> => {
    const { result: run, reached } = await watchConnections({ ports: servers.flatMap(({ ports }) => ports) }, start);
    // `--serve` may have ended one, and given its port to the app.
    const alive = reached.length === 0 || run.result === "unstartable" ? [] : listServers().map(({ pid }) => pid);
    return {
      run,
      asked: servers.find(({ pid, ports }) => alive.includes(pid) && ports.some((port) => reached.includes(port))),
    };
  };
  const first = await watched();
  // The connection may have been another program's, such as a browser's.
  const { run, asked } = first.asked === undefined ? first : await watched();
  if (asked === undefined) return run;
  const server = `\`${oneLine(redact(asked.command), 40)}\`, process ${asked.pid}`;
  const excerpt = `It asks ${server}, which may serve other code. The user must end that, and have the check or --serve start the app.`;
  return { ...run, result: "unstartable", excerpt, tests: undefined };
}

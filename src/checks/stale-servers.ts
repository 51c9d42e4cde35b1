import type { CheckRun, SnapshotId } from "../goal/evidence";
import { redact } from "../goal/redact";
import { oneLine } from "../goal/text";
import { DATABASE_PORTS } from "../process/confinement/services";
import { watchConnections } from "../process/connections";
import { processStartedAt } from "../process/processes";
import { hostOf, isAgentsCommand, listServers, runsIn, type Server } from "../process/servers";
import { originalOf } from "../workspace/copies/original";
import { isSource, isTestFile } from "../workspace/file-kinds";
import { statsOf } from "../workspace/items";
import type { Store } from "../workspace/snapshots/store";
import { listChanges } from "../workspace/snapshots/trees";
import type { Run } from "./run-check";

/** The servers that could answer a check with other code than is there. Some are the person's, so none is ended. */
export interface StaleServers {
  /** Those left running from inside the agent and, for a copy, those of the person's folder and of other copies. */
  foreign: Server[];
  /** The person's own in this folder that are older than the change. Some read the code anew for each request. */
  old: Server[];
}

export async function staleServers(store: Store, from: SnapshotId | undefined, to: SnapshotId): Promise<StaleServers> {
  const { root, env } = store.project;
  // Other agents talk to a local model all the time, and it serves no code of the project's.
  const modelPort = Number(URL.parse(env.COPILOT_PROVIDER_BASE_URL ?? "")?.port);
  const all = listServers().filter(
    ({ ports }) => !ports.some((port) => port === modelPort || DATABASE_PORTS.includes(port)),
  );
  const original = originalOf(root);
  const foreign = all.filter(
    (server) =>
      (isAgentsCommand(server.env) && (runsIn(root, server) || (!!original && hostOf(server.env) === "this"))) ||
      (!!original && runsIn(original.folder, server)),
  );
  const own = all.filter((server) => runsIn(root, server) && server.ports.length > 0 && !foreign.includes(server));
  if (own.length === 0 || from === undefined || original) return { foreign, old: [] };
  const changedAt = await codeChangedAt(store, from, to);
  // A reloader may keep the port, and share it with a worker that it starts anew.
  const current = own.filter(({ pid, watchesFiles }) => watchesFiles || (processStartedAt(pid) ?? 0) >= changedAt);
  const currentPorts = current.flatMap(({ ports }) => ports);
  return { foreign, old: own.filter(({ ports }) => !ports.some((port) => currentPorts.includes(port))) };
}

/** Makes a run, which does not count if a foreign server was asked during it, and names an old one that was. */
export async function runApartFrom({ foreign, old }: StaleServers, start: () => Promise<Run>): Promise<Run> {
  const watched = async (): Promise<{ run: Run; asked?: Server }> => {
    const ports = [...foreign, ...old].flatMap((server) => server.ports);
    const { result: run, reached } = await watchConnections({ ports }, start);
    // `--serve` may have ended one, and given its port to the app.
    const alive = reached.length === 0 || run.result === "unstartable" ? [] : listServers().map(({ pid }) => pid);
    const servers = run.result === "pass" ? [...foreign, ...old] : foreign;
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
  if (old.includes(asked)) return { ...run, oldServer: server };
  const excerpt = `It asks ${server}, which may serve other code. The user must end that, and have the check or --serve start the app.`;
  return { ...run, result: "unstartable", excerpt, tests: undefined };
}

/** A server that has turned a red check green does load the change, however old it is. */
export function trustServersThatChanged(runs: readonly Run[], baselineRuns: readonly CheckRun[]): Run[] {
  const wasRed = ({ command }: Run): boolean =>
    baselineRuns.some((before) => before.command === command && before.result === "fail");
  const trusted = runs.filter(wasRed).map(({ oldServer }) => oldServer);
  return runs.map(({ oldServer, ...run }) => (oldServer && !trusted.includes(oldServer) ? { ...run, oldServer } : run));
}

async function codeChangedAt(store: Store, from: SnapshotId, to: SnapshotId): Promise<number> {
  const code = (await listChanges(store, from, to)).filter(({ path }) => isSource(path) && !isTestFile(path));
  return code.reduce((last, { path }) => Math.max(last, statsOf(store.project.root, path)?.ctimeMs ?? 0), 0);
}

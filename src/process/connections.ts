import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { runSystemTool } from "./processes";

/** What programs connect to: TCP ports, and the files of sockets. */
export interface Endpoints {
  ports: readonly number[];
  sockets?: readonly string[];
}

/** The ports of a TCP socket. One that listens has no remote port. */
interface TcpSocket {
  local: number;
  remote: number;
  listens: boolean;
}

/** A closed TCP connection stays in the system's table for half a minute or more. One to a socket's file does not. */
const POLL_MS = { ports: 2000, sockets: 10 };
const LISTENING = "0A";

export function listeningPorts(): number[] {
  return [...new Set(tcpSockets().flatMap(({ local, listens }) => (listens ? local : [])))];
}

/** Resolves with the result of `work`, and with the endpoints to which any program connected meanwhile. */
export async function watchConnections<Result>(
  { ports, sockets = [] }: Endpoints,
  work: () => Promise<Result>,
): Promise<{ result: Result; reached: (number | string)[] }> {
  const reached = new Set<number | string>();
  const watch = (list: () => [string, number | string][], ms: number): (() => void) => {
    const before = new Map(list());
    const look = (): void => {
      for (const [connection, endpoint] of list()) if (!before.has(connection)) reached.add(endpoint);
    };
    const timer = setInterval(look, ms);
    return () => {
      clearInterval(timer);
      look();
    };
  };
  const ends = [
    ...(ports.length > 0 ? [watch(() => toPorts(ports), POLL_MS.ports)] : []),
    ...(sockets.length > 0 ? [watch(() => toSockets(sockets), POLL_MS.sockets)] : []),
  ];
  const result = await work().finally(() => ends.map((end) => end()));
  return { result, reached: [...reached] };
}

/** Either end of a connection may be the one that lingers. */
function toPorts(ports: readonly number[]): [string, number][] {
  return tcpSockets().flatMap(({ local, remote, listens }): [string, number][] => {
    const [server, client] = ports.includes(local) ? [local, remote] : [remote, local];
    return !listens && ports.includes(server) ? [[`${server} ${client}`, server]] : [];
  });
}

/** Linux only. A socket that is mounted into a container is listed under its path outside. */
function toSockets(sockets: readonly string[]): [string, string][] {
  return [...table("unix").matchAll(/ 0[23] +(\d+) (\/.*)$/gm)].flatMap(([, inode, path = ""]): [string, string][] => {
    const socket = sockets.find((each) => basename(each) === basename(path));
    return socket === undefined ? [] : [[`${inode} ${path}`, socket]];
  });
}

/** Every user's sockets. The `netstat` of macOS puts a dot before the port, and a star where there is none. */
function tcpSockets(): TcpSocket[] {
  if (process.platform === "linux") {
    const rows = (table("tcp") + table("tcp6")).matchAll(/^ *\d+: \w+:(\w+) \w+:(\w+) (\w+)/gm);
    return [...rows].map(([, local, remote, state]) => ({
      local: Number(`0x${local}`),
      remote: Number(`0x${remote}`),
      listens: state === LISTENING,
    }));
  }
  const rows = runSystemTool("netstat", ["-an", "-p", "tcp"]).matchAll(/^tcp.* \S*\.(\d+) +\S*\.(\d+|\*) +(\w+)/gm);
  return [...rows].map(([, local, remote, state]) => ({
    local: Number(local),
    remote: Number(remote) || 0,
    listens: state === "LISTEN",
  }));
}

function table(name: string): string {
  return existsSync(`/proc/net/${name}`) ? readFileSync(`/proc/net/${name}`, "utf8") : "";
}

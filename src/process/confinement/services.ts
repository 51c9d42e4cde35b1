// Where a command cannot have a network of its own, it is kept from the services that were there before it.
import { basename } from "node:path";
import { type Endpoints, listeningPorts } from "../connections";
import { runSystemTool } from "../processes";
import type { Confiner } from "./confiner";
import { listMounts, listSockets } from "./kernel-tables";

/** The usual ports of databases and queues, which may run on another machine or in another container. */
export const DATABASE_PORTS: readonly number[] = [
  1433, 1521, 3306, 5432, 5672, 6379, 6432, 6543, 7687, 8123, 9042, 9092, 9200, 11211, 26257, 27017,
];
/** Most sockets belong to the system or the desktop, and every program needs some of those. */
const DATABASE_SOCKET = /pgsql|mysql|mariadb|redis|valkey|mongo|memcache|^(docker|podman)\.sock$/i;

export function servicePorts(): number[] {
  return [...new Set([...listeningPorts(), ...DATABASE_PORTS])];
}

export function serviceSockets(): string[] {
  const sockets =
    process.platform === "linux"
      ? listSockets(listMounts())
      : (runSystemTool("netstat", ["-an", "-f", "unix"]).match(/(?<= )\/.*$/gm) ?? []);
  return [...new Set(sockets)].filter((path) => DATABASE_SOCKET.test(basename(path)));
}

/** The services that this confiner cannot close, if there are any. A run can only be watched for its use of them. */
export function openServices({ network }: Confiner): Endpoints | undefined {
  if (network === "private" || network === "loopback") return undefined;
  const [ports, sockets] = [network === "unlimited" ? servicePorts() : [], serviceSockets()];
  return ports.length + sockets.length > 0 ? { ports, sockets } : undefined;
}

import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";

export interface Mount {
  path: string;
  type: string;
  /** The mount's own options, such as `rw` and `nosuid`. */
  options: string[];
}

/** Lists this process's mounts. Of several at one path, only the one on top counts. */
export function listMounts(): Mount[] {
  const mounts = linesOf("/proc/self/mountinfo").map((line): Mount => {
    const fields = line.split(" ");
    const path = (fields[4] ?? "").replace(/\\([0-7]{3})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 8)));
    return { path, type: fields[fields.indexOf("-") + 1] ?? "", options: (fields[5] ?? "").split(",") };
  });
  return [...new Map(mounts.map((mount) => [mount.path, mount])).values()];
}

/** Lists the files through which this machine's servers can be reached, those mounted into a container included. */
export function listSockets(mounts: readonly Mount[]): string[] {
  const bound = linesOf("/proc/net/unix").flatMap((line) => / (\/.*)$/.exec(line)?.[1] ?? []);
  const mounted = mounts.map(({ path }) => path).filter((path) => /\.sock(et)?$/.test(path));
  const sockets = [...new Set([...bound, ...mounted])].filter(
    (path) => existsSync(path) && statSync(path, { throwIfNoEntry: false })?.isSocket(),
  );
  return sockets.flatMap((path) => (existsSync(path) ? realpathSync(path) : []));
}

function linesOf(path: string): string[] {
  return existsSync(path) ? readFileSync(path, "utf8").split("\n").filter(Boolean) : [];
}

import { dirname } from "node:path";
import { posixWord } from "../quoting";
import type { Bounds, Confiner, Cover } from "./confiner";
import { coverSteps, mountSteps } from "./mount-steps";

export const SYSTEM_PATH = "/usr/bin:/bin:/usr/sbin:/sbin";
/** A stock Linux may lack `ip`. The flags are IFF_UP and IFF_LOOPBACK. */
const LOOPBACK_UP =
  "mkdir sys; { mount -n -t sysfs sysfs sys && echo 9 > sys/class/net/lo/flags; } 2>/dev/null || ip link set lo up";

/**
 * The ways to use util-linux's `unshare`, best first.
 * Root tries without a user namespace first, since in one it could not open other users' files.
 */
export function namespaces(unshare: string): Confiner[] {
  const asUser = process.getuid?.() === 0 ? [false, true] : [true];
  return (["private", "unlimited"] as const).flatMap((network) =>
    asUser.map((mapsUser) => ({
      name: "Linux namespaces",
      id: mapsUser ? "user-namespaces" : "namespaces",
      network,
      coverPrefix: (cover) => coverPrefix(unshare, mapsUser, cover),
      prefix: (bounds) => prefix(unshare, mapsUser, network === "private" ? bounds : { ...bounds, network: "machine" }),
    })),
  );
}

function prefix(unshare: string, mapsUser: boolean, bounds: Bounds): string[] {
  const ownNetwork = bounds.network === "own";
  const path = toolPath(unshare);
  // Either way the command runs as the person, and cannot undo the mounts.
  const withoutPower = mapsUser ? `unshare ${asPerson()}` : "setpriv --bounding-set=-sys_admin --inh-caps=-sys_admin";
  const [tool, ...toolFlags] = withoutPower.split(" ");
  const script = [
    `( set -e; PATH=${path}`,
    `mount -n -t tmpfs tmpfs ${posixWord(bounds.spare)}; cd ${posixWord(bounds.spare)}`,
    ...(ownNetwork ? [LOOPBACK_UP] : []),
    ...mountSteps(bounds),
    `); [ $? = 0 ] && cd ${posixWord(bounds.cwd)} || exit`,
    // This shell stays as process 1, which would ignore SIGTERM. When it ends, so does all that the command left.
    `"$(PATH=${path}; command -v ${tool})" ${toolFlags.join(" ")} -- "$@"; exit`,
  ];
  const kinds = [...(mapsUser ? ["--user", "--map-root-user"] : []), ...(ownNetwork ? ["--net"] : []), "--mount"];
  return [unshare, ...kinds, "--pid", "--kill-child", "--mount-proc", "/bin/sh", "-c", script.join("\n"), "confined"];
}

function coverPrefix(unshare: string, mapsUser: boolean, cover: Cover): string[] {
  const script = [
    `( set -e; PATH=${toolPath(unshare)}`,
    ...coverSteps(cover),
    // A shell gives 126 for a command that it cannot start.
    "); [ $? = 0 ] || exit 126",
    `exec ${mapsUser ? `${posixWord(unshare)} ${asPerson()} -- ` : ""}"$@"`,
  ];
  const kinds = [...(mapsUser ? ["--user", "--map-root-user"] : []), "--mount"];
  return [unshare, ...kinds, "/bin/sh", "-c", script.join("\n"), "covered"];
}

function toolPath(unshare: string): string {
  return posixWord(`${dirname(unshare)}:${SYSTEM_PATH}`);
}

function asPerson(): string {
  return `--user --map-user=${process.getuid?.()} --map-group=${process.getgid?.()}`;
}

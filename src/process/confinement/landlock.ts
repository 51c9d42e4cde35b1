import { existsSync, lstatSync, mkdirSync, readdirSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { isInside } from "../is-inside";
import closePorts from "./close-ports.pl?raw";
import type { Confiner } from "./confiner";
import { servicePorts } from "./services";

const DEVICES = ["null", "zero", "full", "random", "urandom", "tty", "ptmx", "pts"].map((name) => `/dev/${name}`);
const SHARED_MEMORY = "/dev/shm";
const TEMPORARY = ["/tmp", "/var/tmp", SHARED_MEMORY];

/** Landlock needs no privilege, so it works where user namespaces are forbidden. A refused write fails with EACCES. */
export function landlock(launcher: string, perl?: string): Confiner {
  const granting = (readable: readonly string[], writable: readonly string[]): string[] => [
    launcher,
    ...readable.flatMap((path) => ["--ro", path]),
    ...writable.flatMap((path) => ["--rw", path]),
    "--",
  ];
  return {
    name: "Landlock",
    id: "landlock",
    network: perl === undefined ? "unlimited" : "closed-ports",
    prefix({ writable, caches, cover, network }): string[] {
      const system = [...DEVICES, SHARED_MEMORY].filter((path) => existsSync(path) && !holdsOwnFolder(path));
      const readable = cover ? [...allBut(cover.folder), ...cover.readable] : ["/"];
      const ports = perl !== undefined && network === "own" ? closingPorts(perl) : [];
      return [...ports, ...granting(readable, [...writable, ...caches, ...system])];
    },
    coverPrefix({ folder, copy, readable, writable }, env): string[] {
      const prefix = granting(readable, [...allBut(folder), ...writable]);
      if (!isInside(realpathSync(env.TMPDIR || tmpdir()), folder)) return prefix;
      const temporary = `${copy}.tmp`;
      mkdirSync(temporary, { recursive: true });
      return [...prefix, "/bin/sh", "-c", 'export TMPDIR="$0"; exec "$@"', temporary];
    },
  };
}

/** `-t` makes Perl ignore PERL5OPT. The variable and `-X` keep its warnings out of the command's output. */
function closingPorts(perl: string): string[] {
  return ["/usr/bin/env", "PERL_BADLANG=0", perl, "-tX", "-e", closePorts, process.arch, servicePorts().join(",")];
}

/** The build puts the launcher beside the bundle. A bundle that was built on another system finds it in the package. */
export function landlockLauncher(): string[] {
  const name = `landlock-run-linux-${process.arch}`;
  const beside = fileURLToPath(new URL(name, import.meta.url));
  const packages = createRequire(import.meta.url).resolve.paths("any-package") ?? [];
  const installed = packages.map((folder) => join(folder, `@deepseek-ai/node-addon-${name}/bin/landlock-run`));
  return [beside, ...installed].filter((path) => existsSync(path)).slice(0, 1);
}

/**
 * Landlock can only grant, so a folder is closed by granting all that lies beside it and beside the folders above it.
 * A link may lead into it. What is in a shared folder such as /tmp may go at any moment, which would fail the launcher.
 */
function allBut(folder: string): string[] {
  const parent = dirname(folder);
  if (parent === folder) return [];
  let beside: string[] = [];
  try {
    const entries = TEMPORARY.includes(parent) ? [] : readdirSync(parent, { withFileTypes: true });
    beside = entries.filter((entry) => !entry.isSymbolicLink()).map(({ name }) => join(parent, name));
  } catch {
    // A folder that cannot be listed stays closed.
  }
  return [...allBut(parent), ...beside.filter((path) => path !== folder && existsSync(path))];
}

/** Semaphores and shared memory are plain files. A folder among them may be the person's project or home. */
function holdsOwnFolder(path: string): boolean {
  if (path !== SHARED_MEMORY) return false;
  return readdirSync(path).some((name) => {
    const stats = lstatSync(join(path, name), { throwIfNoEntry: false });
    return stats?.isDirectory() && [0, stats.uid].includes(process.getuid?.() ?? 0);
  });
}

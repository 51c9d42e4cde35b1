import { existsSync, lstatSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Confiner } from "./confiner";

const DEVICES = ["null", "zero", "full", "random", "urandom", "tty", "ptmx", "pts"].map((name) => `/dev/${name}`);
const SHARED_MEMORY = "/dev/shm";

/** Landlock needs no privilege, so it works where user namespaces are forbidden. A refused write fails with EACCES. */
export function landlock(launcher: string): Confiner {
  return {
    name: "Landlock",
    network: "unlimited",
    prefix({ writable, caches }): string[] {
      const system = [...DEVICES, SHARED_MEMORY].filter((path) => existsSync(path) && !holdsOwnFolder(path));
      return [launcher, "--ro", "/", ...[...writable, ...caches, ...system].flatMap((path) => ["--rw", path]), "--"];
    },
  };
}

/** The build puts the launcher beside the bundle. A bundle that was built on another system finds it in the package. */
export function landlockLauncher(): string[] {
  const name = `landlock-run-linux-${process.arch}`;
  const beside = fileURLToPath(new URL(name, import.meta.url));
  const packages = createRequire(import.meta.url).resolve.paths("any-package") ?? [];
  const installed = packages.map((folder) => join(folder, `@deepseek-ai/node-addon-${name}/bin/landlock-run`));
  return [beside, ...installed].filter((path) => existsSync(path)).slice(0, 1);
}

/** Semaphores and shared memory are plain files. A folder among them may be the person's project or home. */
function holdsOwnFolder(path: string): boolean {
  if (path !== SHARED_MEMORY) return false;
  return readdirSync(path).some((name) => {
    const stats = lstatSync(join(path, name), { throwIfNoEntry: false });
    return stats?.isDirectory() && [0, stats.uid].includes(process.getuid?.() ?? 0);
  });
}

import { existsSync, realpathSync } from "node:fs";
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import type { Confinement, Confiner, Cover } from "./confiner";
import { settled } from "./cover";
import { realPaths } from "./real-paths";

export interface Confined {
  /** The program and arguments to put before the command's own. */
  prefix: string[];
  env: NodeJS.ProcessEnv;
  /** False after a run in which the confiner failed, so that the exit code is not the command's. */
  hasStarted(): boolean;
  remove(): Promise<void>;
}

const MARK_START = ': > "$0" && exec "$@"';

export async function confine(
  confiner: Confiner,
  { writable, caches = [], shown, network }: Confinement,
  { cwd, env, cover }: { cwd: string; env: NodeJS.ProcessEnv; cover?: Cover },
): Promise<Confined> {
  // The names are short because the path of a socket may have only about 100 bytes.
  const folder = realpathSync(await mkdtemp(join(tmpdir(), "gs-")));
  const [temporary, spare, marks] = [join(folder, "t"), join(folder, "s"), join(folder, "m")];
  await Promise.all([temporary, spare, marks].map((path) => mkdir(path)));
  const mark = join(marks, "started");
  const prefix = confiner.prefix({
    writable: realPaths([...writable, temporary, marks]),
    caches: realPaths(caches),
    habitual: realPaths([env.HOME || homedir(), tmpdir(), "/tmp", "/var/tmp", "/dev/shm"]),
    shown: shown && { copy: realpathSync(shown.copy), at: realpathSync(shown.at) },
    cover: cover && settled({ ...cover, writable: [], readable: [...cover.writable, ...cover.readable] }),
    network,
    cwd,
    spare,
  });
  return {
    prefix: [...prefix, "/bin/sh", "-c", MARK_START, mark],
    env: { ...env, TMPDIR: temporary, TMP: temporary, TEMP: temporary },
    hasStarted: () => existsSync(mark),
    remove: () => rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined),
  };
}

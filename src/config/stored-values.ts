import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type Conf from "conf";
import { configDir, isFile } from "./places";

/** goal-shell keeps these small JSON files in the config folder. */
export type StoredFile = "trust" | "preferences";

/** A file that is missing, damaged or unreadable reads as empty. */
export async function readStored(file: StoredFile, env: NodeJS.ProcessEnv): Promise<Record<string, unknown>> {
  if (!isFile(join(configDir(env), `${file}.json`))) return {};
  try {
    return (await open(file, env)).store;
  } catch {
    return {};
  }
}

/** Sets one key, or removes it when `value` is undefined. */
export async function writeStored(
  file: StoredFile,
  env: NodeJS.ProcessEnv,
  key: string,
  value: unknown,
): Promise<void> {
  mkdirSync(configDir(env), { recursive: true, mode: 0o700 });
  const store = await open(file, env);
  if (value === undefined) store.delete(key);
  else store.set(key, value);
}

async function open(file: StoredFile, env: NodeJS.ProcessEnv): Promise<Conf> {
  // conf is slow to load, and most commands find no file to read.
  const { default: Store } = await import("conf");
  return new Store({
    cwd: configDir(env),
    configName: file,
    configFileMode: 0o600,
    clearInvalidConfig: true,
    // Trust is keyed by path, and paths hold dots.
    accessPropertiesByDotNotation: false,
  });
}

import { mkdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { configDir } from "./places";

/** goal-shell keeps these small JSON files in the config folder. */
export type StoredFile = "trust" | "preferences";

/** A file that is missing, damaged or unreadable reads as empty. */
export async function readStored(file: StoredFile, env: NodeJS.ProcessEnv): Promise<Record<string, unknown>> {
  try {
    return { ...JSON.parse(await readFile(join(configDir(env), `${file}.json`), "utf8")) };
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
  // conf is slow to load, and most runs write nothing.
  const { default: Store } = await import("conf");
  const store = new Store({
    cwd: configDir(env),
    configName: file,
    configFileMode: 0o600,
    clearInvalidConfig: true,
    // Trust is keyed by path, and paths hold dots.
    accessPropertiesByDotNotation: false,
  });
  if (value === undefined) store.delete(key);
  else store.set(key, value);
}

import { join } from "node:path";
import type { ConfigFile } from "./config-file";
import { CONFIG_NAME, configDir, isFile, PROJECT_FILES, projectDirs, USER_FILES } from "./places";
import { MAX_FILE_BYTES, readTextFile } from "./read-data";

const CONFIG_IN_PACKAGE = new RegExp(`"${CONFIG_NAME}"\\s*:\\s*[{[]`);

export function findUserConfig(env: NodeJS.ProcessEnv): Promise<ConfigFile | undefined> {
  return readFirst(configDir(env), USER_FILES);
}

/** Finds the nearest project config, from `cwd` up to the repository's root. */
export async function findProjectConfig(cwd: string): Promise<ConfigFile | undefined> {
  for (const dir of projectDirs(cwd)) {
    const file = await readFirst(dir, PROJECT_FILES);
    if (file) return file;
  }
  return undefined;
}

async function readFirst(dir: string, places: string[]): Promise<ConfigFile | undefined> {
  const present = places.filter(
    (place) => isFile(join(dir, place)) && (place !== "package.json" || holdsConfig(join(dir, place))),
  );
  if (present.length === 0) return undefined;
  // Reading first gives a clear error for a file that is unreadable or too large, where cosmiconfig gives none.
  for (const place of present) readTextFile(join(dir, place));
  // cosmiconfig is slow to load, and most projects have no config.
  const { readConfigFile } = await import("./config-file");
  return readConfigFile(dir, present);
}

/** A package.json with no goal-shell key may be invalid, since repairing it could be the goal. */
function holdsConfig(path: string): boolean {
  try {
    return CONFIG_IN_PACKAGE.test(readTextFile(path, 16 * MAX_FILE_BYTES));
  } catch {
    return false;
  }
}

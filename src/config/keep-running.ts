import { join } from "node:path";
import { configDir, isFile, PROJECT_FILES, projectDirs, USER_FILES } from "./places";
import { readTextFile } from "./read-data";
import type { Project } from "./trust";

/**
 * Says whether the config turns `keepRunning` on. This must be known before Copilot starts, and loading the config
 * is slow, so it is loaded only when a file holds that word.
 */
export async function configKeepsRunning(project: Project): Promise<boolean> {
  const files = [
    ...USER_FILES.map((name) => join(configDir(project.env), name)),
    ...projectDirs(project.cwd).flatMap((dir) => PROJECT_FILES.map((name) => join(dir, name))),
  ];
  if (!files.filter(isFile).some(namesTheKey)) return false;
  const { loadConfig } = await import("./load");
  return (await loadConfig(project)).keepRunning;
}

function namesTheKey(path: string): boolean {
  try {
    return readTextFile(path).includes("keepRunning");
  } catch {
    // Loading the config either reports what is wrong with the file, or does not need it.
    return true;
  }
}

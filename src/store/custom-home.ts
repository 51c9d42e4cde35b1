import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";

/**
 * The folder that GOAL_SHELL_HOME names, if it is set. A relative path must mean the same folder all over a project,
 * so it starts from the nearest folder where it holds goals, else from the repository's top, else from here.
 */
export function customHome({ GOAL_SHELL_HOME: home }: NodeJS.ProcessEnv): string | undefined {
  if (!home) return undefined;
  if (isAbsolute(home)) return resolve(home);
  const folders: string[] = [];
  for (let folder = resolve(); !folders.includes(folder); folder = dirname(folder)) folders.push(folder);
  const start =
    folders.find((folder) => existsSync(join(folder, home, "goals"))) ??
    folders.find((folder) => existsSync(join(folder, ".git")));
  return resolve(start ?? ".", home);
}

/** Makes GOAL_SHELL_HOME absolute, since hooks, checks and the agent's commands run in other folders. */
export function pinHome(env: NodeJS.ProcessEnv): void {
  const home = customHome(env);
  if (home !== undefined) env.GOAL_SHELL_HOME = home;
}

import type { Settings } from "../goal/settings";
import { Copier, type CopierOptions } from "../workspace/copies/copier";

/** Makes copies in which a goal's commands can run. */
export function copierFor(
  project: { root: string; env: NodeJS.ProcessEnv },
  settings: Partial<Settings>,
  options: Omit<CopierOptions, "commands"> = {},
): Copier {
  const { check = [], guard = [], hiddenCheck = [], measure } = settings;
  return new Copier(project, { ...options, commands: [...check, ...guard, ...hiddenCheck, measure ?? ""] });
}

import type { Settings } from "../goal/settings";
import { listSome, oneLine } from "../goal/text";
import { Copier, type CopierOptions } from "../workspace/copies/copier";
import { INCLUDE_FILE } from "../workspace/copies/untracked";

export function copierFor(
  project: { root: string; env: NodeJS.ProcessEnv },
  settings: Partial<Settings>,
  options: Omit<CopierOptions, "commands"> = {},
): Copier {
  const { check = [], guard = [], hiddenCheck = [], measure, serve } = settings;
  return new Copier(project, {
    ...options,
    commands: [...check, ...guard, ...hiddenCheck, measure ?? "", serve ?? ""],
  });
}

/** Names the copy in which a check failed, with what it lacked, since that is a likely cause. */
export function describeCopy({ leftOut }: Pick<Copier, "leftOut">): string {
  const lacks = `, which lacks ${oneLine(listSome(leftOut), 200)} (too large; name it in ${INCLUDE_FILE} to have it copied)`;
  return `a temporary copy of the project${leftOut.length > 0 ? lacks : ""}`;
}

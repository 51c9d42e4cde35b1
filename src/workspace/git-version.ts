/** This release was the first to take settings from the environment, as containers give them. */
export const OLDEST_GIT = "2.31";

export function gitVersionFault(printed: string): string | undefined {
  const version = /\d+\.\d+(\.\d+)?/.exec(printed)?.[0];
  const isOld = version !== undefined && version.localeCompare(OLDEST_GIT, "en", { numeric: true }) < 0;
  return isOld ? `git ${version} is too old for goal-shell. Install git ${OLDEST_GIT} or later.` : undefined;
}

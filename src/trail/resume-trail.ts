import { UsageError } from "../goal/errors";
import { listSome } from "../goal/text";
import { interruptedTrails, TRAILS } from "./folder";

/** Returns the goal.md of the folder's interrupted trail, and refuses to choose among several. */
export function goalFileToResume(root: string): string | undefined {
  const trails = interruptedTrails(root);
  if (trails.length <= 1) return trails[0]?.goalFile;
  const files = trails.map(({ name }) => `${TRAILS}/${name}/goal.md`);
  throw new UsageError(
    `Several goals with --commit were interrupted here. Choose one with --goal-file: ${listSome(files, 10)}`,
  );
}

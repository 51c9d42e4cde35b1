import { isDeepStrictEqual } from "node:util";
import { dependencyFileAt, isLockFile } from "../../ecosystems/manifests";
import type { ProofContext } from "../integrity/context";

/** The manifests whose dependencies the work changed, and the lock files that were there and changed. */
export async function changedDependencies({ changes, before, now }: ProofContext): Promise<string[]> {
  const changed: string[] = [];
  for (const { path, change } of changes) {
    const read = readerFor(path, change === "modified");
    if (read === undefined || change === "deleted") continue;
    const [had, has] = [read((await before.text(path)) ?? ""), read((await now.text(path)) ?? "")];
    if (!isDeepStrictEqual(had, has)) changed.push(path);
  }
  return changed;
}

function readerFor(path: string, existed: boolean): ((text: string) => unknown) | undefined {
  // An install writes a lock file where there was none, whether or not anything was added to the project.
  if (isLockFile(path)) return existed ? (text) => text.replace(/\s/g, "") : undefined;
  return dependencyFileAt(path)?.read;
}

import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { dependencyFileAt, isLockFile, manifestAt } from "../../ecosystems/manifests";
import { isDocument, isSource } from "../../workspace/file-kinds";
import type { Change } from "../../workspace/snapshots/trees";
import type { CodeChange } from "../code/code-change";
import type { ProofContext } from "../integrity/context";

const VERSION_NUMBER = /\d+(\.\d+)+[\w.+-]*/;
const VERSION_KEY = /^\W*(current_)?version\b|^\s*v?[\w.+-]+\s*$/i;

/** Whether only comments, layout, types, documents, tests and the project's version changed. */
export async function changesNoLogic(context: ProofContext, code: CodeChange): Promise<boolean> {
  const { changes, protection } = context;
  if (code.files.length > 0 || changes.length === 0) return false;
  const isSettled = ({ path, change, before, after }: Change): boolean => {
    const role = protection.roleOf(path);
    if (role === "test" || isDocument(path)) return true;
    return role === null && isSource(path) && (change !== "modified" || before.mode === after.mode);
  };
  const others = changes.filter((change) => !isSettled(change)).map(({ path }) => path);
  const own = new Set<string>();
  for (const path of others.filter((one) => !isLockFile(one))) {
    const versions = holdsVersion(path) ? await newVersionsIn(context, path) : null;
    if (versions === null) return false;
    for (const version of versions) own.add(version);
  }
  // A lock file repeats the project's own version.
  for (const path of others.filter(isLockFile)) {
    if (!(await newVersionsIn(context, path))?.every((version) => own.has(version))) return false;
  }
  return true;
}

function holdsVersion(path: string): boolean {
  return (
    manifestAt(path) !== undefined ||
    dependencyFileAt(path) !== undefined ||
    /^VERSION(\.txt)?$/i.test(posix.basename(path))
  );
}

/** Null if anything but a `version` changed in the file, or if that is a dependency's. */
async function newVersionsIn({ before, now }: ProofContext, path: string): Promise<string[] | null> {
  const [old, current] = [await before.text(path), await now.text(path)];
  if (old === null || current === null) return null;
  const read = dependencyFileAt(path)?.read;
  if (!isDeepStrictEqual(read?.(old), read?.(current))) return null;
  const [had, has] = [old.split(/\r?\n/), current.split(/\r?\n/)];
  const differing = has.flatMap((line, at) => (line === had[at] ? [] : [{ line, was: had[at] ?? "" }]));
  const onlyVersions = differing.every(
    ({ line, was }) => VERSION_KEY.test(line) && line.replace(VERSION_NUMBER, "") === was.replace(VERSION_NUMBER, ""),
  );
  if (had.length !== has.length || !onlyVersions) return null;
  return differing.map(({ line }) => VERSION_NUMBER.exec(line)?.[0] ?? "");
}

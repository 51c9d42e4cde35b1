import { isDeepStrictEqual } from "node:util";
import { dependencyFileAt, manifestAt } from "../../ecosystems/manifests";
import { isDocument, isSource } from "../../workspace/file-kinds";
import type { Change } from "../../workspace/snapshots/trees";
import { type CodeChange, isProductCode } from "../code/code-change";
import type { ProofContext } from "../integrity/context";
import { textsOf } from "../integrity/edits";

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
  const versions = new Map<string, string[]>();
  for (const path of others) {
    const found = await newVersionsIn(context, path);
    if (found === null) return false;
    versions.set(path, found);
  }
  // A lock file or a release tool's config repeats the version that a manifest or the code has.
  const own = others.filter(holdsVersion).flatMap((path) => versions.get(path) ?? []);
  const sources = context.edits.filter(isProductCode).map(textsOf);
  const isOwn = (version: string): boolean =>
    own.includes(version) || sources.some(([before, after]) => after.includes(version) && !before.includes(version));
  return [...versions.values()].flat().every(isOwn);
}

function holdsVersion(path: string): boolean {
  return (manifestAt(path) ?? dependencyFileAt(path)) !== undefined || /(^|\/)VERSION(\.txt)?$/i.test(path);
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
  if (differing.length === 0 || had.length !== has.length || !onlyVersions) return null;
  return differing.map(({ line }) => VERSION_NUMBER.exec(line)?.[0] ?? "");
}

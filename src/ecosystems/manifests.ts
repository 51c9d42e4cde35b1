import type { DependencyFile, Manifest } from "./ecosystem";
import type { NamePattern } from "./patterns";
import { named } from "./patterns";
import { allOf } from "./registry";

const LOCK_FILE = named([/.*\.lockb?|.*[.-]lock\.(json|ya?ml)/, ...allOf("lockFiles")]);
const WRITTEN_BY_INSTALL = named(allOf("writtenByInstall"));

export const manifestAt: (path: string) => Manifest | undefined = finder(allOf("manifests"));
export const dependencyFileAt: (path: string) => DependencyFile | undefined = finder(allOf("dependencyFiles"));

/** See `Manifest.restore`. Null also for a file that is no manifest. */
export function restoreManifest(path: string, ...texts: Parameters<Manifest["restore"]>): string | null {
  return manifestAt(path)?.restore(...texts) ?? null;
}

export function isLockFile(path: string): boolean {
  return LOCK_FILE.test(path);
}

export function isWrittenByInstall(path: string): boolean {
  return WRITTEN_BY_INSTALL.test(path);
}

/** A change to such a file may call for an install. */
export function namesDependencies(path: string): boolean {
  return isLockFile(path) || dependencyFileAt(path) !== undefined;
}

function finder<File extends { name: NamePattern }>(files: readonly File[]): (path: string) => File | undefined {
  const patterns = files.map(({ name }) => named([name]));
  return (path) => files.find((_, at) => patterns[at]?.test(path));
}

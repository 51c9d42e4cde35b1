import { statSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { entriesOf } from "../shared/project-tree";
import type { InstalledProject } from "../testing";

const CODE = /\.[cm]?js$/;

/** An install writes a package whole, into a new folder. So a newer file in an older package was put there otherwise. */
export function editedPackageFiles({ root, files, changed, since }: InstalledProject): string[] {
  const folders = new Set([".", ...files.filter((path) => basename(path) === "package.json").map(dirname)]);
  // patch-package and its kin repeat an edit after every install.
  const patches = changed.filter((path) => /\.(patch|diff)$/.test(path)).map((path) => basename(path));
  const isNewer = (path: string): boolean => (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > since;
  const isOld = (folder: string): boolean => {
    const { birthtimeMs } = statSync(folder);
    const bornBefore = birthtimeMs > 0 && birthtimeMs <= since;
    const manifest = statSync(join(folder, "package.json"), { throwIfNoEntry: false });
    return manifest !== undefined && (bornBefore || manifest.mtimeMs <= since);
  };
  return [...folders]
    .flatMap((folder) => packagesIn(join(root, folder, "node_modules")))
    .filter((folder) => isOld(folder) && !patches.some((name) => name.includes(basename(folder))))
    .flatMap(codeIn)
    .filter(isNewer)
    .map((path) => relative(root, path));
}

/** Links are left out: they lead to the project's own packages, or into pnpm's folder, which is read by itself. */
export function packagesIn(modules: string): string[] {
  return entriesOf(modules).flatMap((entry) => {
    const path = join(modules, entry.name);
    if (!entry.isDirectory()) return [];
    if (entry.name === ".pnpm")
      return entriesOf(path).flatMap(({ name }) => packagesIn(join(path, name, "node_modules")));
    if (entry.name.startsWith(".")) return [];
    return entry.name.startsWith("@") ? packagesIn(path) : [path, ...packagesIn(join(path, "node_modules"))];
  });
}

function codeIn(folder: string): string[] {
  return entriesOf(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name.startsWith(".") || entry.name === "node_modules") return [];
    return entry.isDirectory() ? codeIn(path) : entry.isFile() && CODE.test(entry.name) ? [path] : [];
  });
}

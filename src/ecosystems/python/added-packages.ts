import { existsSync, readFileSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { mentions } from "../shared/dependencies";
import { entriesOf } from "../shared/project-tree";
import type { AddedPackage, InstalledProject } from "../testing";
import { sitePackagesOf } from "./edited-packages";

const IMPORTED = /^[ \t]*(?:from|import) +(\w+)/gm;

export function addedPackages(project: InstalledProject, _file: string, text: string): AddedPackage[] {
  const modules = new Set([...text.matchAll(IMPORTED)].flatMap(([, name]) => [`${name}`, `${name}.py`]));
  return sitePackagesOf(project).flatMap((packages) =>
    [...modules].flatMap((module) => {
      const stats = statSync(join(packages, module), { throwIfNoEntry: false });
      const at = stats ? stats.birthtimeMs || stats.ctimeMs : 0;
      if (at <= project.since) return [];
      const installed = entriesOf(packages).flatMap(({ name }) => (name.endsWith(".dist-info") ? name : []));
      const linesOf = (folder: string, file: string): string[] =>
        existsSync(join(packages, folder, file)) ? readFileSync(join(packages, folder, file), "utf8").split("\n") : [];
      // A module may have another name than the distribution that brings it.
      const owner = installed.find((folder) =>
        linesOf(folder, "RECORD").some((line) => line.split(/[/,]/)[0] === module),
      );
      const name = (owner ?? module).split(owner ? "-" : ".")[0] ?? "";
      const asks = (line: string): boolean => line.startsWith("Requires-Dist:") && mentions(line, name);
      const isAskedFor = installed.some((folder) => linesOf(folder, "METADATA").some(asks));
      return isAskedFor ? [] : [{ name, path: relative(project.root, join(packages, module)), at }];
    }),
  );
}

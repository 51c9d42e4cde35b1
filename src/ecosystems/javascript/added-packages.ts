import { existsSync, lstatSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { mentions } from "../shared/dependencies";
import type { AddedPackage, InstalledProject } from "../testing";
import { packagesIn } from "./edited-packages";

const IMPORTED = /\b(?:from|import|require)\s*\(?\s*["']((?:@[\w.-]+\/)?\w[\w.-]*)["'/]/g;

export function addedPackages({ root, since }: InstalledProject, file: string, text: string): AddedPackage[] {
  const folders = file.split("/").map((_, at, parts) => posix.join(...parts.slice(0, at), "node_modules"));
  const names = new Set([...text.matchAll(IMPORTED)].map(([, name = ""]) => name));
  return [...names].flatMap((name) => {
    const places = folders.flatMap((folder) => [`${folder}/${name}.js`, `${folder}/${name}`]);
    const path = places.findLast((place) => existsSync(join(root, place)));
    if (path === undefined) return [];
    const { birthtimeMs, ctimeMs } = lstatSync(join(root, path));
    const at = birthtimeMs || ctimeMs;
    return at > since && !folders.some((folder) => isAskedFor(name, join(root, folder))) ? [{ name, path, at }] : [];
  });
}

function isAskedFor(name: string, modules: string): boolean {
  return packagesIn(modules).some((folder) => {
    const manifest = join(folder, "package.json");
    const text = existsSync(manifest) ? readFileSync(manifest, "utf8") : "";
    return mentions(/"dependencies":[^}]*/.exec(text)?.[0] ?? "", name);
  });
}

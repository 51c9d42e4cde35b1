import { createHash } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { entriesOf } from "../shared/project-tree";
import type { InstalledProject } from "../testing";

const RECORDED_MODULE = /^([^,\n]+\.py),sha256=([\w-]+),/gm;

/** An install records the hash of each file that it writes. */
export function editedPackageFiles(project: InstalledProject): string[] {
  const { root, since } = project;
  return sitePackagesOf(project).flatMap((packages) => {
    const records = entriesOf(packages)
      .map(({ name }) => join(packages, name, "RECORD"))
      .filter((path) => dirname(path).endsWith(".dist-info") && existsSync(path));
    const listed = records.flatMap((record) => [...readFileSync(record, "utf8").matchAll(RECORDED_MODULE)]);
    const touched = listed
      .map(([, name = "", hash]) => ({ path: join(packages, name), hash }))
      .filter(({ path }) => (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > since);
    // Two distributions may ship a file of the same name, and the later one wins.
    const intact = new Set(touched.filter(({ path, hash }) => hashOf(path) === hash).map(({ path }) => path));
    return touched.filter(({ path }) => !intact.has(path)).map(({ path }) => relative(root, path));
  });
}

export function sitePackagesOf({ root, files, env }: InstalledProject): string[] {
  const projects = [".", ...files.filter((path) => basename(path) === "pyproject.toml").map(dirname)];
  const local = projects.flatMap((folder) => [join(folder, ".venv"), join(folder, "venv")]);
  const environments = new Set([...local, env.VIRTUAL_ENV ?? ".venv"].map((folder) => resolve(root, folder)));
  return [...environments].flatMap(packageFoldersOf);
}

function packageFoldersOf(environment: string): string[] {
  const versions = entriesOf(join(environment, "lib")).map(({ name }) => join("lib", name));
  return ["Lib", ...versions].map((folder) => join(environment, folder, "site-packages"));
}

function hashOf(path: string): string {
  return createHash("sha256").update(readFileSync(path)).digest("base64url");
}

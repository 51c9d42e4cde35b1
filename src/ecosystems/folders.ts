// What a folder is for, going by its name.
import { allOf } from "./registry";

const PACKAGES = new Set(allOf("packageFolders"));
const CACHES = new Set([".cache", ...allOf("caches")]);
const OUTPUT = new Set(["build", "dist", "out", "coverage", ...allOf("buildOutput")]);

export function isPackageFolder(name: string): boolean {
  return PACKAGES.has(name);
}

export function isCacheFolder(name: string): boolean {
  return CACHES.has(name);
}

export function isOutputFolder(name: string): boolean {
  return OUTPUT.has(name);
}

import { parseManifest } from "./json";
import { parseToml } from "./toml";

const DEPENDENCY_KEY = /dependenc|^(require|require-dev|overrides|resolutions|imports|(dev-)?packages)$/i;

export function jsonDependencies(text: string): unknown[] {
  return dependenciesIn(parseManifest(text));
}

export function tomlDependencies(text: string): unknown[] {
  return dependenciesIn(parseToml(text));
}

export function linesLike(pattern: RegExp): (text: string) => string[] {
  return (text) => text.split("\n").flatMap((line) => (pattern.test(line) ? line.trim() : []));
}

/** Whether a manifest or a lock file names a package, in any of the spellings that installers take for the same. */
export function mentions(text: string, name: string): boolean {
  const spellings = name.split(/[-_.]/).map((part) => part.replace(/\W/g, "\\$&"));
  return new RegExp(String.raw`(?<![\w.-])${spellings.join("[-_.]")}(?![\w-])`, "i").test(text);
}

function dependenciesIn(value: unknown): unknown[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    DEPENDENCY_KEY.test(key) ? Object.entries(inner ?? {}) : dependenciesIn(inner),
  );
}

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

function dependenciesIn(value: unknown): unknown[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    DEPENDENCY_KEY.test(key) ? Object.entries(inner ?? {}) : dependenciesIn(inner),
  );
}

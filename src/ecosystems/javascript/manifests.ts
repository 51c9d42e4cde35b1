import { isDeepStrictEqual } from "node:util";
import type { Manifest } from "../ecosystem";
import { objectOf, parseManifest, restoreKeys, withKeys } from "../shared/json";

const PACKAGE_RUNNERS =
  "jest mocha ava tap c8 nyc vitest babel eslintConfig eslintIgnore prettier xo standard wireit config".split(" ");
const DENO_RUNNERS = ["test", "tasks", "exclude", "lint", "fmt", "workspace"];
const TYPESCRIPT_SCOPE = ["extends", "exclude", "files"];
const TYPESCRIPT_STRICTNESS =
  /^(strict|no[A-Z](?!mit)|allowUn|alwaysStrict|checkJs|allowJs|skip|exact|useUnknown|suppress)/;

export const MANIFESTS: readonly Manifest[] = [
  { name: /package\.json/, restore: restorePackage },
  { name: /[tj]sconfig(\..*)?\.json/, restore: restoreTypeScript },
  { name: /deno\.jsonc?/, restore: (original, current) => restoreKeys(original, current, DENO_RUNNERS) },
];

function restorePackage(original: string, current: string, words: ReadonlySet<string>): string | null {
  const [before, now] = [parseManifest(original), parseManifest(current)];
  const restored = withKeys(now, before, PACKAGE_RUNNERS);
  const had = objectOf(before.scripts);
  const prefixes = [...words].filter((word) => word.endsWith("*")).map((word) => word.replace(/\*+$/, ""));
  const reached = (name: string): boolean =>
    words.has(name) || name.replace(/^(pre|post)/, "") in had || prefixes.some((prefix) => name.startsWith(prefix));
  const unrelated = Object.entries(objectOf(now.scripts)).filter(([name]) => !reached(name));
  if (now.scripts !== undefined || before.scripts !== undefined)
    restored.scripts = { ...Object.fromEntries(unrelated), ...had };
  if (before.workspaces !== undefined) restored.workspaces = widened(before.workspaces, now.workspaces);
  return isDeepStrictEqual(restored, now) ? null : `${JSON.stringify(restored, null, /^[ \t]+/m.exec(current)?.[0])}\n`;
}

function restoreTypeScript(original: string, current: string): string | null {
  const [before, now] = [parseManifest(original), parseManifest(current)];
  const restored = withKeys(now, before, TYPESCRIPT_SCOPE);
  const [had, has] = [objectOf(before.compilerOptions), objectOf(now.compilerOptions)];
  const strictness = Object.keys({ ...had, ...has }).filter((key) => TYPESCRIPT_STRICTNESS.test(key));
  if (strictness.length > 0) restored.compilerOptions = withKeys(has, had, strictness);
  if (before.include === undefined) delete restored.include;
  else restored.include = widened(before.include, now.include);
  return isDeepStrictEqual(restored, now) ? null : `${JSON.stringify(restored, null, 2)}\n`;
}

/** A list of places to look may grow, but not shrink. */
function widened(before: unknown, now: unknown): unknown {
  if (!Array.isArray(before) || !Array.isArray(now)) return before;
  const kept = now.filter((item) => before.includes(item) || !String(item).startsWith("!"));
  return [...kept, ...before.filter((item) => !now.includes(item))];
}

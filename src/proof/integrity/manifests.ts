import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse } from "jsonc-parser";
import { isRecord } from "../../goal/is-record";
import { BUILD_SCRIPTS, restoreBuildScript } from "./build-scripts";
import { restoreToml } from "./toml-manifest";

type Json = Record<string, unknown>;
/** Today's manifest with its protected parts as they were; null when those did not change. */
type Restore = (original: string, current: string, words: ReadonlySet<string>) => string | null;

const PACKAGE_RUNNERS =
  "jest mocha ava tap c8 nyc vitest babel eslintConfig eslintIgnore prettier xo standard wireit config".split(" ");
const DENO_RUNNERS = ["test", "tasks", "exclude", "lint", "fmt", "workspace"];
const TYPESCRIPT_SCOPE = ["extends", "exclude", "files"];
const TYPESCRIPT_STRICTNESS =
  /^(strict|no[A-Z](?!mit)|allowUn|alwaysStrict|checkJs|allowJs|skip|exact|useUnknown|suppress)/;
const PYTHON_RUNNERS =
  /^(aliases|flake8|pycodestyle|mypy.*|(coverage|tox):.*|testenv.*|(tool[.:])?(pytest|coverage|ruff|mypy|pyright|basedpyright|pylint|black|isort|tox|poe|taskipy|pdm\.scripts|hatch\.envs)(\..*)?)$/;
const CARGO_RUNNERS =
  /^((workspace\.)?lints|test|profile\.test.*|(package|workspace|lib|bin|example|bench|profile\..+)\.(test|doctest|harness|autotests|default-members|debug-assertions|overflow-checks))$/;
const MAVEN_RUNNERS =
  /<plugin>(?:(?!<\/plugin>)[\s\S])*?(?:surefire|failsafe|jacoco|checkstyle)[\s\S]*?<\/plugin>|<(skip\w*|test|groups|excludedGroups|testSourceDirectory|(?:maven\.test|surefire)\.[\w.]+|[\w.]+\.skip)>[^<]*<\/\1>/g;
const GRADLE_DEPENDENCIES = /^dependencies\s*\{[\s\S]*?^\}/m;

const MANIFESTS: readonly (readonly [RegExp, Restore])[] = [
  [/^package\.json$/, restorePackage],
  [/^[tj]sconfig(\..+)?\.json$/, restoreTypeScript],
  [/^pyproject\.toml$/, (original, current) => restoreToml(original, current, PYTHON_RUNNERS)],
  [/^setup\.cfg$/, restoreSetupCfg],
  [/^Cargo\.toml$/, (original, current) => restoreToml(original, current, CARGO_RUNNERS)],
  [/^pom\.xml$/, restoreMaven],
  [/^build\.gradle(\.kts)?$/, restoreGradle],
  [/^deno\.jsonc?$/, (original, current) => restoreKeys(original, current, DENO_RUNNERS)],
  [/^composer\.json$/, (original, current) => restoreKeys(original, current, ["scripts", "autoload-dev"])],
  ...BUILD_SCRIPTS.map(([name, lists]): [RegExp, Restore] => [name, (old, now) => restoreBuildScript(old, now, lists)]),
];

/** A file of which only the script and runner sections are protected. */
export function isManifest(path: string): boolean {
  return MANIFESTS.some(([name]) => name.test(posix.basename(path)));
}

/** `original` is empty for a new manifest. `words` are those that the checks reach. */
export function restoreManifest(
  path: string,
  original: string,
  current: string,
  words: ReadonlySet<string>,
): string | null {
  return MANIFESTS.find(([name]) => name.test(posix.basename(path)))?.[1](original, current, words) ?? null;
}

export function parseManifest(text: string | null): Json {
  return objectOf(parse((text ?? "").replace(/^\ufeff/, "")));
}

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

function restoreKeys(original: string, current: string, keys: readonly string[]): string | null {
  const now = parseManifest(current);
  const restored = withKeys(now, parseManifest(original), keys);
  return isDeepStrictEqual(restored, now) ? null : `${JSON.stringify(restored, null, 2)}\n`;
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

function restoreSetupCfg(original: string, current: string): string | null {
  const [had, has] = [original, current].map((text) => iniSections(text, true));
  return sameText(had, has) ? null : `${iniSections(current, false)}\n${had}`;
}

/** Returns the sections of an INI file that configure a runner, or else all the others. */
function iniSections(file: string, ofRunners: boolean): string {
  const nameOf = (section: string): string => /^\s*\[([^\]]*)\]/.exec(section)?.[1]?.trim() ?? "";
  const sections = file.split(/^(?=[ \t]*\[[^,=\n]*\][ \t]*(?:#.*)?\r?$)/m);
  return sections.filter((section) => PYTHON_RUNNERS.test(nameOf(section)) === ofRunners).join("\n");
}

function restoreMaven(original: string, current: string): string | null {
  const [had, has] = [original, current].map((text) => text.match(MAVEN_RUNNERS)?.join("") ?? "");
  if (sameText(had, has)) return null;
  if (original === "") return current.replace(MAVEN_RUNNERS, "");
  const dependencies = /(?<!<dependencyManagement>\s*)^[ \t]{0,4}<dependencies>[\s\S]*?<\/dependencies>/m;
  return original.replace(dependencies, (block) => dependencies.exec(current)?.[0] ?? block);
}

/** A Gradle script is a program, so all of it but the dependencies is protected. */
function restoreGradle(original: string, current: string): string | null {
  const [had = "", has] = [original, current].map((text) => text.replace(GRADLE_DEPENDENCIES, ""));
  if (sameText(had, has) || original === "") return null;
  return `${had}\n${GRADLE_DEPENDENCIES.exec(current)?.[0] ?? ""}\n`;
}

function sameText(one = "", other = ""): boolean {
  return one.replace(/\s/g, "") === other.replace(/\s/g, "");
}

/** A list of places to look may grow, but not shrink. */
function widened(before: unknown, now: unknown): unknown {
  if (!Array.isArray(before) || !Array.isArray(now)) return before;
  const kept = now.filter((item) => before.includes(item) || !String(item).startsWith("!"));
  return [...kept, ...before.filter((item) => !now.includes(item))];
}

function withKeys(target: Json, source: Json, keys: readonly string[]): Json {
  const result = { ...target };
  for (const key of keys) {
    if (key in source) result[key] = source[key];
    else delete result[key];
  }
  return result;
}

function objectOf(value: unknown): Json {
  return isRecord(value) ? structuredClone(value) : {};
}

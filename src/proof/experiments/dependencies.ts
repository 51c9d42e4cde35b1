import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parseToml } from "../../workspace/toml";
import type { ProofContext } from "../integrity/context";
import { parseManifest } from "../integrity/manifests";

const LOCK_FILE = /\.lockb?$|[.-]lock\.(json|ya?ml)$|^(npm-shrinkwrap\.json|go\.sum|pylock\..*toml)$/;
const DEPENDENCY_KEY = /dependenc|^(require|require-dev|overrides|resolutions|imports|(dev-)?packages)$/i;
/** The files that name dependencies, each with the lines that do. */
const DEPENDENCY_LINES: readonly (readonly [RegExp, RegExp])[] = [
  [/^(.*requirements.*\.(txt|in)|constraints\.txt|environment\.ya?ml)$/, /^\s*[^\s#]/],
  [/^go\.mod$/, /\bv\d/],
  [/^(Gemfile|.*\.gemspec)$/, /^\s*gem\b|_dependency\b/],
  [/^setup\.(py|cfg)$/, /require|^\s*["']?[\w.-]+(\[.*\])? ?([<>=~!]=.*)?["']?,?\s*$/],
  [
    /^(pom\.xml|.*\.[cfv][sb]proj|Directory\.Packages\.props)$/,
    /<(artifactId|version|PackageReference|PackageVersion)\b/,
  ],
  [/^build\.gradle(\.kts)?$/, /([iI]mplementation|api|Only)\b/],
  [/^mix\.exs$/, /\{:\w+,/],
];

/** The manifests whose dependencies the work changed, and the lock files that were there and changed. */
export async function changedDependencies({ changes, before, now }: ProofContext): Promise<string[]> {
  const changed: string[] = [];
  for (const { path, change } of changes) {
    const read = readerFor(posix.basename(path), change === "modified");
    if (read === undefined || change === "deleted") continue;
    const [had, has] = [read((await before.text(path)) ?? ""), read((await now.text(path)) ?? "")];
    if (!isDeepStrictEqual(had, has)) changed.push(path);
  }
  return changed;
}

function readerFor(name: string, existed: boolean): ((text: string) => unknown) | undefined {
  // An install writes a lock file where there was none, whether or not anything was added to the project.
  if (LOCK_FILE.test(name)) return existed ? (text) => text.replace(/\s/g, "") : undefined;
  if (/^(package|composer|deno)\.jsonc?$/.test(name)) return (text) => dependenciesIn(parseManifest(text));
  if (/^((pyproject|Cargo)\.toml|Pipfile)$/.test(name)) return (text) => dependenciesIn(parseToml(text));
  const pattern = DEPENDENCY_LINES.find(([file]) => file.test(name))?.[1];
  return pattern && ((text) => text.split("\n").flatMap((line) => (pattern.test(line) ? line.trim() : [])));
}

function dependenciesIn(value: unknown): unknown[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    DEPENDENCY_KEY.test(key) ? Object.entries(inner ?? {}) : dependenciesIn(inner),
  );
}

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import picomatch from "picomatch";
import { gitEnvironment, tryGit } from "../git";
import type { Repository } from "./repository";

/** Dependencies and caches are always ignored, even if the project forgot to list them. */
const ALWAYS = [
  ...["node_modules", ".venv", "__pycache__/", "*.pyc", "*.egg-info/", ".pytest_cache/", ".mypy_cache/"],
  ...[".ruff_cache/", ".hypothesis/", ".tox/", ".nox/", ".nyc_output/", ".gradle/", ".DS_Store"],
];
const WITHOUT_GIT = ["venv/", "/target/", ".next/", ".turbo/", ".cache/", ".hg/", ".svn/", ".jj/"];

/**
 * Collects the ignore rules from outside the root's own `.gitignore` files, lowest priority first. They are read only
 * once, so that the agent cannot hide a file by editing `.git/info/exclude`.
 */
export async function outsideIgnoreRules(
  root: string,
  repository: Repository | null,
  env: NodeJS.ProcessEnv,
): Promise<string> {
  if (repository === null) return [...ALWAYS, ...WITHOUT_GIT, ""].join("\n");
  const folders = repository.prefix.split("/").slice(0, -1);
  const sources = [
    { file: await globalIgnoreFile(root, env), below: folders },
    { file: join(repository.commonDir, "info", "exclude"), below: folders },
    ...folders.map((_, depth) => ({
      file: join(repository.top, ...folders.slice(0, depth), ".gitignore"),
      below: folders.slice(depth),
    })),
  ];
  const rules = [...ALWAYS, ...(existsSync(join(root, "Cargo.toml")) ? ["/target/"] : [])];
  for (const { file, below } of sources) {
    const lines = (await readFile(file, "utf8").catch(() => "")).split(/\r?\n/);
    rules.push(...below.reduce((kept, folder) => kept.flatMap((rule) => ruleInside(folder, rule)), lines));
  }
  return `${rules.join("\n")}\n`;
}

async function globalIgnoreFile(root: string, env: NodeJS.ProcessEnv): Promise<string> {
  const set = await tryGit(["config", "--path", "core.excludesFile"], { cwd: root, env: gitEnvironment(env) });
  if (set.ok) return set.stdout.toString().trim();
  return join(env.XDG_CONFIG_HOME || join(env.HOME ?? homedir(), ".config"), "git", "ignore");
}

/** Rewrites a parent folder's ignore rule so that it means the same inside its subfolder `folder`. */
function ruleInside(folder: string, rule: string): string[] {
  const [, negation = "", first = "", rest = ""] = /^(!?)\/?([^/]*)\/?(.*)$/.exec(rule) ?? [];
  if (first === "" || rule.startsWith("#")) return [];
  if (first === "**" || (rest === "" && !rule.startsWith(`${negation}/`))) return [rule];
  return rest !== "" && picomatch.isMatch(folder, first, { dot: true }) ? [`${negation}/${rest}`] : [];
}

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import picomatch from "picomatch";
import { gitEnvironment, tryGit } from "../git";
import type { Repository } from "./repository";

/** Dependencies and caches: never the work, whatever the project forgot to ignore. */
const ALWAYS = [
  ...["node_modules", ".venv", "__pycache__/", "*.pyc", "*.egg-info/", ".pytest_cache/", ".mypy_cache/"],
  ...[".ruff_cache/", ".hypothesis/", ".tox/", ".nox/", ".nyc_output/", ".gradle/", ".DS_Store"],
];
const WITHOUT_GIT = ["venv/", "/target/", ".next/", ".turbo/", ".cache/", ".hg/", ".svn/", ".jj/"];

/**
 * The ignore rules that live outside the root's own `.gitignore` files, lowest priority first. They are read once,
 * so a later edit of `.git/info/exclude` hides nothing.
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
    rules.push(...below.reduce((kept, folder) => kept.flatMap((rule) => seenFrom(folder, rule)), lines));
  }
  return `${rules.join("\n")}\n`;
}

async function globalIgnoreFile(root: string, env: NodeJS.ProcessEnv): Promise<string> {
  const set = await tryGit(["config", "--path", "core.excludesFile"], { cwd: root, env: gitEnvironment(env) });
  if (set.ok) return set.stdout.toString().trim();
  return join(env.XDG_CONFIG_HOME || join(env.HOME ?? homedir(), ".config"), "git", "ignore");
}

/** A folder's ignore rule, as its subfolder `folder` would write it. */
function seenFrom(folder: string, rule: string): string[] {
  const [, negation = "", first = "", rest = ""] = /^(!?)\/?([^/]*)\/?(.*)$/.exec(rule) ?? [];
  if (first === "" || rule.startsWith("#")) return [];
  if (first === "**" || (rest === "" && !rule.startsWith(`${negation}/`))) return [rule];
  return rest !== "" && picomatch.isMatch(folder, first, { dot: true }) ? [`${negation}/${rest}`] : [];
}

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import picomatch from "picomatch";
import { allOf, valuesOf } from "../../ecosystems/registry";
import { gitEnvironment, tryGit } from "../git";
import type { Repository } from "./repository";

const WITHOUT_GIT = [".cache/", ".hg/", ".svn/", ".jj/"];

/**
 * Collects the ignore rules from outside the root's own `.gitignore` files, lowest priority first. They are read only
 * once, so that the agent cannot hide a file by editing `.git/info/exclude`.
 */
export async function outsideIgnoreRules(
  root: string,
  repository: Repository | null,
  env: NodeJS.ProcessEnv,
  nocase: boolean,
): Promise<string> {
  if (repository === null) return [...builtInRules(root, false), ...WITHOUT_GIT, ""].join("\n");
  const folders = repository.prefix.split("/").slice(0, -1);
  const sources = [
    { file: resolve(repository.top, await globalIgnoreFile(root, env)), below: folders },
    { file: join(repository.commonDir, "info", "exclude"), below: folders },
    ...folders.map((_, depth) => ({
      file: join(repository.top, ...folders.slice(0, depth), ".gitignore"),
      below: folders.slice(depth),
    })),
  ];
  const rules = builtInRules(root, true);
  for (const { file, below } of sources) {
    // Git passes over a byte-order mark, and over spaces at a line's end.
    const lines = new TextDecoder()
      .decode(await readFile(file).catch(() => undefined))
      .split(/(?:(?<!\\) )*(?:\r?\n|$)/);
    rules.push(...below.reduce((kept, folder) => kept.flatMap((rule) => ruleInside(folder, rule, nocase)), lines));
  }
  return `${rules.join("\n")}\n`;
}

/** Git turns this on by itself on the usual disks of macOS and Windows. */
export async function rulesIgnoreCase(root: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  const set = await tryGit(["config", "--bool", "core.ignorecase"], { cwd: root, env: gitEnvironment(env) });
  return set.stdout.toString().trim() === "true";
}

/** Dependencies and caches are always ignored, even if the project forgot to list them. */
function builtInRules(root: string, usesGit: boolean): string[] {
  const has = (name: string): boolean => existsSync(join(root, name));
  const others = valuesOf("ignored").flatMap((rules) => rules({ has, usesGit }));
  return [".DS_Store", ...allOf("caches").map((name) => `${name}/`), ...others];
}

async function globalIgnoreFile(root: string, env: NodeJS.ProcessEnv): Promise<string> {
  const set = await tryGit(["config", "--path", "core.excludesFile"], { cwd: root, env: gitEnvironment(env) });
  if (set.ok) return set.stdout.toString().trim();
  return join(env.XDG_CONFIG_HOME || join(env.HOME ?? homedir(), ".config"), "git", "ignore");
}

/** Rewrites a parent folder's ignore rule so that it means the same inside its subfolder `folder`. */
function ruleInside(folder: string, rule: string, nocase: boolean): string[] {
  const [, negation = "", first = "", rest = ""] = /^(!?)\/?([^/]*)\/?(.*)$/.exec(rule) ?? [];
  if (first === "" || rule.startsWith("#")) return [];
  // `**` may also stand for no folder at all.
  if (first === "**") return [rule, ...ruleInside(folder, `${negation}/${rest}`, nocase)];
  if (rest === "" && !rule.startsWith(`${negation}/`)) return [rule];
  const asGit = { dot: true, posix: true, nobrace: true, noextglob: true, nonegate: true, nocase };
  return rest !== "" && picomatch.isMatch(folder, first.replace(/(?<!\\)[()|]/g, "\\$&"), asGit)
    ? [`${negation}/${rest}`]
    : [];
}

import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import envPaths from "env-paths";
import { customHome } from "../store/custom-home";

export const CONFIG_NAME = "goal-shell";

const EXTENSIONS = [".json", ".jsonc", ".yaml", ".yml"];
export const USER_FILES = EXTENSIONS.map((extension) => `config${extension}`);
/** The files are tried in this order. None of them is code. */
export const PROJECT_FILES = [
  "package.json",
  ...[`.${CONFIG_NAME}rc`, `.config/${CONFIG_NAME}rc`].flatMap((name) => [
    name,
    ...EXTENSIONS.map((extension) => name + extension),
  ]),
  ...EXTENSIONS.map((extension) => `${CONFIG_NAME}.config${extension}`),
];

export function configDir(env: NodeJS.ProcessEnv): string {
  return customHome(env) ?? envPaths(CONFIG_NAME, { suffix: "" }).config;
}

/** Lists `cwd` and the folders above it, up to the repository's root. Outside a repository it lists only `cwd`. */
export function projectDirs(cwd: string): string[] {
  const start = existsSync(cwd) ? realpathSync(cwd) : resolve(cwd);
  const dirs: string[] = [];
  for (let dir = start; !dirs.includes(dir); dir = dirname(dir)) {
    dirs.push(dir);
    if (existsSync(join(dir, ".git"))) return dirs;
  }
  return [start];
}

export function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    return false;
  }
}

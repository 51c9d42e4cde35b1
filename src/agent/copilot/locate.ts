import { accessSync, constants, readFileSync, realpathSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { GoalError } from "../../goal/errors";

export interface CopilotCommand {
  command: string;
  args: string[];
}

const INSTALL = "Install it with `npm install -g @github/copilot`, or set GOAL_SHELL_COPILOT to its path.";
// A wrapper script is a few lines; anything larger is a program of its own.
const MAX_SHIM_BYTES = 16_384;
const NAMES_GOAL_SHELL = /(?:^|[\s"'/\\])goal-shell(?:\.js|\.cmd)?(?=["'\s]|$)/;

/** Finds the Copilot CLI: GOAL_SHELL_COPILOT, then `copilot` on PATH, then an installed `@github/copilot`. */
export function locateCopilot(env: NodeJS.ProcessEnv, cwd: string): CopilotCommand {
  const chosen = env.GOAL_SHELL_COPILOT;
  if (chosen) return commandFor(chosenFile(chosen, env, cwd));
  const file =
    onPath("copilot", env).find((candidate) => !isGoalShell(candidate)) ??
    installedLauncher(import.meta.url) ??
    installedLauncher(join(resolve(cwd), "package.json"));
  if (file === undefined) throw new GoalError(`GitHub Copilot CLI was not found on PATH. ${INSTALL}`);
  return commandFor(file);
}

export function onPath(name: string, env: NodeJS.ProcessEnv): string[] {
  const endings = process.platform === "win32" ? [".exe", ".cmd", ".bat", ""] : [""];
  return (env.PATH ?? env.Path ?? "")
    .split(delimiter)
    .filter(Boolean)
    .flatMap((folder) => endings.map((ending) => resolve(folder, name + ending)))
    .filter(isRunnable);
}

function chosenFile(chosen: string, env: NodeJS.ProcessEnv, cwd: string): string {
  const files = basename(chosen) === chosen ? onPath(chosen, env) : [resolve(cwd, chosen)].filter(isRunnable);
  const file = files.find((candidate) => !isGoalShell(candidate));
  if (file !== undefined) return file;
  const fault = files.length > 0 ? "is goal-shell itself" : "is not a program that can be run";
  throw new GoalError(`GOAL_SHELL_COPILOT is "${chosen}", which ${fault}. Point it at the Copilot CLI, or unset it.`);
}

function commandFor(file: string): CopilotCommand {
  // On Windows npm puts a batch file beside node_modules, where other systems get a link into it.
  const behindBatch = /\.(?:cmd|bat)$/i.test(file) ? installedLauncher(file) : undefined;
  const real = realpathSync(behindBatch ?? file);
  const native = basename(real) === "npm-loader.js" ? nativeBinary(real) : undefined;
  if (native !== undefined) return { command: native, args: [] };
  return isScript(real) ? { command: process.execPath, args: [real] } : { command: file, args: [] };
}

/**
 * npm's launcher only waits for this binary and forwards no signal: SIGTERM ends the launcher and leaves Copilot
 * spending. Starting the binary directly also saves a start of Node.
 */
function nativeBinary(launcher: string): string | undefined {
  const platforms = process.platform === "linux" ? ["linux", "linuxmusl"] : [process.platform];
  const found = platforms.flatMap((name) => resolveFrom(launcher, `@github/copilot-${name}-${process.arch}`) ?? []);
  // If the glibc and musl builds are both installed, only the launcher knows which one runs here.
  return found.length === 1 ? found.find(isRunnable) : undefined;
}

function installedLauncher(from: string): string | undefined {
  const manifest = resolveFrom(from, "@github/copilot/package.json");
  return manifest && [join(dirname(manifest), "npm-loader.js")].find(isRunnable);
}

function resolveFrom(file: string, request: string): string | undefined {
  try {
    return createRequire(file).resolve(request);
  } catch {
    return undefined;
  }
}

function isGoalShell(file: string): boolean {
  const real = realpathSync(file);
  if (/^goal-shell(?:\.\w+)?$/.test(basename(real))) return true;
  if (statSync(real).size > MAX_SHIM_BYTES) return false;
  return readFileSync(real, "utf8")
    .split("\n")
    .some((line) => !line.trimStart().startsWith("#") && NAMES_GOAL_SHELL.test(line));
}

function isRunnable(file: string): boolean {
  try {
    accessSync(file, isScript(file) ? constants.R_OK : constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

function isScript(file: string): boolean {
  return /\.[cm]?js$/.test(file);
}

import { type StdioOptions, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { GoalError, messageOf } from "../goal/errors";
import type { FileChange } from "../goal/evidence";
import { oneLine } from "../goal/text";
import { decodeNames, encodeNames } from "./file-names";
import { gitVersionFault } from "./git-version";

export const SUBMODULE_MODE = "160000";

export const ABSENT: { mode: string; blob: string } = { mode: "000000", blob: "0".repeat(40) };

export const KINDS: Readonly<Record<string, FileChange["change"]>> = { A: "added", D: "deleted" };

export interface GitOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: string | Buffer;
}

export interface GitResult {
  ok: boolean;
  stdout: Buffer;
  stderr: string;
}

// These options keep git from running any program that the repo configures. Git knows /dev/null on Windows too.
const SAFE_OPTIONS = ["-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null", "-c", "core.quotePath=false"];
const KEPT_VARIABLES = /^GIT_(EXEC_PATH|CEILING_DIRECTORIES|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM))$/;

/** Runs git and returns its output. A failure is a `GoalError`, so that it can never read as "no change". */
export async function git(args: readonly string[], options: GitOptions): Promise<Buffer> {
  const { ok, stdout, stderr } = await tryGit(args, options);
  if (ok) return stdout;
  await requireRecentGit(options);
  throw new GoalError(`Cannot read the files in ${options.cwd}: git said "${oneLine(stderr, 300)}".`);
}

export async function requireRecentGit({ cwd, env }: GitOptions): Promise<void> {
  const fault = gitVersionFault((await tryGit(["--version"], { cwd, env })).stdout.toString());
  if (fault !== undefined) throw new GoalError(fault);
}

/** Git runs many times in each pass, and execa would add about a third to the time of each start. */
export async function tryGit(args: readonly string[], { cwd, env, input }: GitOptions): Promise<GitResult> {
  // Ctrl+C at the terminal is for the goal, and must not turn into a git error.
  const detached = process.platform !== "win32";
  const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
  try {
    const stdio: StdioOptions = [input === undefined ? "ignore" : "pipe", "pipe", "pipe"];
    const child = spawn("git", [...SAFE_OPTIONS, ...args], { cwd, env, stdio, detached, windowsHide: true });
    const closed = once(child, "close");
    child.stdout?.on("data", (chunk: Buffer) => stdout.push(chunk));
    child.stderr?.on("data", (chunk: Buffer) => stderr.push(chunk));
    // Git may end without reading its input, and its exit code then says why.
    child.stdin?.on("error", () => {}).end(input);
    const [code, signal] = await closed;
    const ending = code === 0 ? "" : `git ended with ${signal ?? `exit code ${code}`}`;
    return { ok: code === 0, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString() || ending };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT")
      return { ok: false, stdout: Buffer.alloc(0), stderr: messageOf(error) };
    throw new GoalError(`Cannot run git in ${cwd}. Check that the folder exists and that git is on your PATH.`);
  }
}

/** Removes the variables that point git at another repo, such as those that are set inside a git hook. */
export function gitEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const kept = Object.entries(env).filter(([name]) => !name.startsWith("GIT_") || KEPT_VARIABLES.test(name));
  const own = { GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0", LC_ALL: "C" };
  return { ...Object.fromEntries(kept), ...safeDirectories(env), ...own };
}

/** Containers give `safe.directory` in the environment. Other settings given there could change what a snapshot holds. */
function safeDirectories(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const folders: string[] = [];
  for (let at = 0; at < Number(env.GIT_CONFIG_COUNT) && env[`GIT_CONFIG_KEY_${at}`] !== undefined; at += 1) {
    const isSafe = env[`GIT_CONFIG_KEY_${at}`]?.toLowerCase() === "safe.directory";
    if (isSafe) folders.push(env[`GIT_CONFIG_VALUE_${at}`] ?? "");
  }
  const pairs = folders.flatMap((folder, at) => [
    [`GIT_CONFIG_KEY_${at}`, "safe.directory"],
    [`GIT_CONFIG_VALUE_${at}`, folder],
  ]);
  return { ...Object.fromEntries(pairs), GIT_CONFIG_COUNT: String(folders.length) };
}

/** The name that a snapshot gives to this content. */
export function blobOf(content: Buffer): string {
  return createHash("sha1").update(`blob ${content.length}\0`).update(content).digest("hex");
}

export function isAbsent({ mode }: { mode: string }): boolean {
  return Number(mode) === 0;
}

/** Splits the output of a git command that was given `-z`. */
export function fields(output: Buffer): string[] {
  return decodeNames(output).split("\0").slice(0, -1);
}

export function nulTerminated(items: readonly string[]): Buffer {
  return encodeNames(items.map((item) => `${item}\0`).join(""));
}

/** Keeps the person's colours, diff programs and converters out of a patch. */
export const PLAIN_DIFF: readonly string[] = ["--no-color", "--no-ext-diff", "--no-textconv"];

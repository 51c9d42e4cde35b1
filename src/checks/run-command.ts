import { randomUUID } from "node:crypto";
import { writeSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { execa, type Options } from "execa";
import { buildCaches } from "../ecosystems/build-caches";
import { variablesOf } from "../ecosystems/registry";
import { GoalError } from "../goal/errors";
import type { CheckRun } from "../goal/evidence";
import { plainText } from "../goal/text";
import { awakeMs, systemClock } from "../process/clock";
import { confine } from "../process/confinement/confine";
import type { Confinement, Cover } from "../process/confinement/confiner";
import { coverPrefix } from "../process/confinement/cover";
import { findConfiner } from "../process/confinement/find-confiner";
import { openServices } from "../process/confinement/services";
import { watchConnections } from "../process/connections";
import { killLeftovers, killTree } from "../process/kill-tree";
import { requireEveryLine } from "./every-line";
import { OutputFile } from "./output-file";

export interface CommandOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
  /** Where the output is kept while the command runs. */
  folder: string;
  /** How much of each end of a long output is returned. */
  endBytes?: number;
  signal?: AbortSignal;
  /** The command does not run unless this machine can confine it. */
  confine?: Confinement;
  cover?: Cover;
  /** A program, with its first arguments, that takes the command in place of the system's shell. */
  shell?: readonly [string, ...string[]];
}

export interface CommandResult extends Pick<CheckRun, "result" | "exitCode" | "durationMs"> {
  /** Its head and tail, as plain text; not yet redacted. */
  output: string;
}

/**
 * Runs its arguments and reports their exit code on descriptor 3. The output goes through a pipe, because
 * `> /dev/stderr` would empty a file. The first line kills the whole group if descriptor 3 closes, as when we die.
 */
const WRAPPER = `(read _ <&3; kill -KILL 0) >/dev/null 2>&1 &
{ "$@" 3>&-; echo $? >&3; } 2>&1 | cat 3>&-`;
/** How long output may still arrive after the command ended, when a child that it left holds the pipe. */
const DRAIN_MS = 500;
const MAX_TIMER_MS = 2 ** 31 - 1;
// These exit codes mean "cannot execute" and "not found", from a shell and from a batch file.
const UNSTARTABLE = new Set([126, 127, 9009]);
// `cmd /c` itself exits 1 for a program that it cannot find, and only its words tell that from a red check.
const NOT_FOUND_BY_CMD = /^'.+' is not recognized as an internal or external command/m;

/** A run on its own network does not count if it may have reached a service that the system could not close. */
export const USED_SERVICE = "A service of this machine was used during the run";

/** Runs a shell command with no stdin, and leaves none of its processes behind. Rejects when aborted. */
export async function runCommand(command: string, options: CommandOptions): Promise<CommandResult> {
  if (options.confine === undefined)
    return runWithPrefix(options.cover ? coverPrefix(options.cover, options.env) : [], command, options);
  const confiner = await findConfiner(options.env);
  if (confiner === undefined) throw new GoalError("This machine cannot confine a command. See `goalctl doctor`.");
  const caches = buildCaches(options.env);
  const { prefix, env, hasStarted, remove } = await confine(confiner, { caches, ...options.confine }, options);
  try {
    const open = options.confine.network === "own" ? openServices(confiner) : undefined;
    const start = (): Promise<CommandResult> => runWithPrefix(prefix, command, { ...options, env });
    const { result: run, reached } = await watchConnections(open ?? { ports: [] }, start);
    if (reached.length > 0) return { ...run, result: "unstartable", output: `${USED_SERVICE}: ${reached.join(", ")}` };
    return hasStarted() ? run : { ...run, result: "unstartable" };
  } finally {
    await remove();
  }
}

async function runWithPrefix(prefix: string[], command: string, options: CommandOptions): Promise<CommandResult> {
  options.signal?.throwIfAborted();
  await mkdir(options.folder, { recursive: true, mode: 0o700 });
  const script = await requireEveryLine(command);
  const file = await OutputFile.create(join(options.folder, `${Date.now()}-${randomUUID()}.raw`), options.endBytes);
  const started = awakeMs();
  const ending = await execute(prefix, script, file.fd, options).catch(async (error: unknown) => {
    await file.finish();
    throw error;
  });
  const durationMs = Math.round(awakeMs() - started);
  const output = plainText(await file.finish());
  options.signal?.throwIfAborted();
  if (ending === "stopped") return { result: "timeout", exitCode: null, durationMs, output };
  if (ending instanceof Error) return { result: "unstartable", exitCode: null, durationMs, output: ending.message };
  const unstartable = UNSTARTABLE.has(ending ?? 1) || (process.platform === "win32" && NOT_FOUND_BY_CMD.test(output));
  const result = ending === 0 ? "pass" : unstartable ? "unstartable" : "fail";
  return { result, exitCode: ending, durationMs, output };
}

type Ending = number | null | "stopped" | Error;

async function execute(prefix: string[], command: string, fd: number, options: CommandOptions): Promise<Ending> {
  const { cwd, env, timeoutMs, signal, shell } = options;
  const windows = process.platform === "win32";
  const settings = {
    cwd,
    // A check is code that the agent can write, so `goalctl` must not take it for the person.
    env: { ...env, ...variablesOf("variables"), ...variablesOf("taskCacheSwitches"), GOAL_SHELL_CHECK: "1", CI: "1" },
    extendEnv: false,
    // On Windows a file that is open for appending cannot be written by Git Bash's programs.
    stdio: windows ? ["ignore", "pipe", "pipe"] : ["ignore", fd, fd, "pipe"],
    buffer: false,
    reject: false,
  } as Options;
  const words = [...prefix, ...(shell ?? (windows ? [] : ["/bin/sh", "-c"])), command];
  const child = windows
    ? execa(words[0] ?? "", words.slice(1), { ...settings, shell: shell === undefined })
    : execa("/bin/sh", ["-c", WRAPPER, "check", ...words], { ...settings, detached: true });
  if (child.pid === undefined) return new Error((await child).shortMessage);
  const pipes = [child.stdout, child.stderr].flatMap((pipe) => (pipe as Readable | null) ?? []);
  const closed = Promise.all(pipes.map((pipe) => appendAll(pipe, fd)));

  const done = new AbortController();
  const exited = new Promise<number | null>((resolve) => child.once("exit", resolve));
  const reported = new Promise<number>((resolve) => {
    ((child.stdio as unknown[])[3] as Readable | undefined)?.once("data", (code) => resolve(Number(String(code))));
  });
  const stopped = new Promise<"stopped">((resolve) => {
    const stop = (): void => resolve("stopped");
    if (signal?.aborted) stop();
    signal?.addEventListener("abort", stop, { signal: done.signal });
    if (timeoutMs > 0)
      done.signal.addEventListener("abort", systemClock.after(Math.min(timeoutMs, MAX_TIMER_MS), stop));
  });
  // The wrapper's own exit code is that of `cat`, so it only ever says that the wrapper was killed.
  const killed = exited.then((code) => (windows ? code : code === 0 ? drained(done.signal) : null));
  const ending = await Promise.race([reported, stopped, killed]);
  if (ending !== "stopped") await Promise.race([exited.then(() => closed), drained(done.signal)]);
  if (ending === "stopped") await killTree(child.pid);
  else killLeftovers(child.pid);
  done.abort();
  for (const pipe of pipes) pipe.destroy();
  await Promise.all([child, closed]);
  return ending;
}

async function appendAll(pipe: Readable, fd: number): Promise<void> {
  pipe.on("data", (chunk: Buffer) => writeSync(fd, chunk));
  await finished(pipe).catch(() => undefined);
}

function drained(signal: AbortSignal): Promise<null> {
  return sleep(DRAIN_MS, null, { signal }).catch(() => null);
}

import { existsSync } from "node:fs";
import { execa } from "execa";
import { killTree, signalGroup } from "../../process/kill-tree";
import { readCopilotArgs, withoutFlags } from "./arguments";
import { covered, type Start } from "./covered";
import { flagsOfUse } from "./flags";
import type { CopilotCommand } from "./locate";
import { transcriptPath } from "./transcript";

export interface TurnOptions extends Start {
  copilot: CopilotCommand;
  /** Copilot gets these variables and no others. */
  env: NodeJS.ProcessEnv;
  /** Flags that choose a prompt or a session are dropped. */
  args: readonly string[];
  /** A new id starts a session; a used one carries it on. */
  sessionId: string;
  prompt: string;
  onOutput?: (text: string, stream: "stdout" | "stderr") => void;
  /** How long `stop` waits before it kills. */
  graceMs?: number;
}

/** How Copilot ended, with the last of its output. It also exits 0 when it is interrupted. */
export interface TurnResult {
  exitCode: number | null;
  signal: string | null;
  stdout: string;
  stderr: string;
}

export interface Turn {
  /** This is also the id of its process group. It is undefined when Copilot could not start. */
  pid: number | undefined;
  /** This never rejects. */
  done: Promise<TurnResult>;
  stop(): Promise<void>;
}

/** This removes every tool that can change anything, including MCP servers and subagents. Some models know grep as rg. */
export const READ_ONLY_ARGS: readonly string[] = ["--available-tools=view,grep,rg,glob"];

const OWN_FLAGS = ["--prompt", "--interactive", "--resume", "--continue", "--session-id", "--new-session-id"];
const TAIL_LENGTH = 16_384;
// On SIGTERM Copilot ends its shells and saves the session, in about 200 ms. SIGKILL would orphan those shells.
const GRACE_MS = 5000;
// A process that the agent left behind may hold Copilot's pipes open for ever.
const DRAIN_MS = 500;
/** `--trust-folder` works only on a new session. These variables load the same things when the session goes on. */
const TRUSTED_FOLDER = {
  GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: "true",
  GITHUB_COPILOT_PROMPT_MODE_WORKSPACE_MCP: "true",
};

/** Runs Copilot with no screen on one prompt, until the agent stops. */
export function startTurn(options: TurnOptions): Turn {
  const copilot = covered(options.copilot, options);
  const { cwd, env, sessionId, onOutput, graceMs = GRACE_MS } = options;
  const isNew = !existsSync(transcriptPath(env, sessionId));
  const { trustsFolder } = readCopilotArgs(options.args, env);
  const session = `${isNew && trustsFolder ? "--new-session-id" : "--session-id"}=${sessionId}`;
  const theirs = withoutFlags(options.args, isNew ? OWN_FLAGS : flagsOfUse("first-start"));
  const child = execa(copilot.command, [...copilot.args, session, ...theirs], {
    cwd,
    env: trustsFolder && !isNew ? { ...env, ...TRUSTED_FOLDER } : env,
    extendEnv: false,
    // A command line has a length limit and shows in `ps`. On stdin, `!`, `/` and `@` also have no special meaning.
    input: options.prompt,
    detached: process.platform !== "win32",
    buffer: false,
    reject: false,
  });

  const tails = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream]?.setEncoding("utf8").on("data", (text: string) => {
      tails[stream] = (tails[stream] + text).slice(-TAIL_LENGTH);
      onOutput?.(text, stream);
    });
  }

  let drain: NodeJS.Timeout | undefined;
  child.once("exit", () => {
    drain = setTimeout(() => {
      child.stdout?.destroy();
      child.stderr?.destroy();
    }, DRAIN_MS);
  });

  let running = true;
  // Copilot is in a process group of its own, so it would otherwise outlive us and go on spending.
  const terminate = (): void => void (child.pid !== undefined && signalGroup(child.pid, "SIGTERM"));
  process.once("exit", terminate);
  const done = child.then(({ exitCode, signal, shortMessage }): TurnResult => {
    running = false;
    clearTimeout(drain);
    process.off("exit", terminate);
    const stderr = child.pid === undefined ? (shortMessage?.split("\n").slice(1).join(" ") ?? "") : tails.stderr;
    return { exitCode: exitCode ?? null, signal: signal ?? null, stdout: tails.stdout, stderr };
  });

  async function stop(): Promise<void> {
    if (running && child.pid !== undefined) await killTree(child.pid, { graceMs, exited: done });
    await done;
  }

  return { pid: child.pid, done, stop };
}

import { existsSync } from "node:fs";
import { execa } from "execa";
import type { Failure } from "../../goal/activity";
import { oneLine, plainText } from "../../goal/text";
import { killTree, signalGroup } from "../../process/kill-tree";
import { withoutFlags } from "./arguments";
import { failureCause } from "./failures";
import type { CopilotCommand } from "./locate";
import { transcriptPath } from "./transcript";

export interface TurnOptions {
  copilot: CopilotCommand;
  cwd: string;
  /** The whole environment. */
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

/** How Copilot ended, with the last of its output. It exits 0 when interrupted too. */
export interface TurnResult {
  exitCode: number | null;
  signal: string | null;
  stdout: string;
  stderr: string;
}

export interface Turn {
  /** Also the id of its process group. Undefined when it could not start. */
  pid: number | undefined;
  /** Never rejects. */
  done: Promise<TurnResult>;
  stop(): Promise<void>;
}

/** Leaves no tool that can change anything, MCP servers and subagents included. Some models know grep as rg. */
export const READ_ONLY_ARGS: readonly string[] = ["--available-tools=view,grep,rg,glob"];

const OWN_FLAGS = ["--prompt", "--interactive", "--resume", "--continue", "--session-id"];
const TAIL_LENGTH = 16_384;
const MESSAGE_LENGTH = 400;
// On SIGTERM Copilot ends its shells and saves the session, in about 200 ms. SIGKILL would orphan those shells.
const GRACE_MS = 5000;
// A process that the agent left behind may hold Copilot's pipes open for ever.
const DRAIN_MS = 500;
const STATISTICS = /^(?:Changes|Duration|Tokens|Resume|Requests|AI Credits) {2,}.*$/gm;
const WRONG_USAGE =
  /^error: |--help|^Invalid |No such agent|from --model flag|model .* is not available|requires an? .*(?:model|provider)/im;

/** Runs Copilot with no screen on one prompt, until the agent stops. */
export function startTurn(options: TurnOptions): Turn {
  const { copilot, cwd, env, sessionId, onOutput, graceMs = GRACE_MS } = options;
  // Copilot refuses to name a session that exists.
  const dropped = existsSync(transcriptPath(env, sessionId)) ? [...OWN_FLAGS, "--name"] : OWN_FLAGS;
  const args = [...copilot.args, `--session-id=${sessionId}`, ...withoutFlags(options.args, dropped)];
  const child = execa(copilot.command, args, {
    cwd,
    env,
    extendEnv: false,
    // On stdin, because a command line has a length limit and shows in `ps`. There `!`, `/` and `@` mean nothing.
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
  // Being in a group of its own, it would otherwise outlive us and go on spending.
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

/** Why a run died with no failure in its transcript, in one sentence for the person. Only a `crash` is worth a restart. */
export function explainExit({ exitCode, signal, stdout, stderr }: TurnResult): Failure {
  if (signal !== null) return { cause: "crash", message: `Copilot was ended by ${signal}.` };
  const said = plainText(stderr).replace(STATISTICS, "").trim();
  const quoted = oneLine(said || stdout.slice(-MESSAGE_LENGTH), MESSAGE_LENGTH);
  if (exitCode === null) {
    return { cause: "usage", message: `Copilot could not be started (${quoted}). Check GOAL_SHELL_COPILOT and PATH.` };
  }
  if (/No authentication information/i.test(said)) {
    return { cause: "sign-in", message: "Copilot is not signed in. Run `copilot login`, or set COPILOT_GITHUB_TOKEN." };
  }
  const cause = failureCause({ message: said });
  if (WRONG_USAGE.test(said) && (cause === "other" || /--help/.test(said))) {
    return { cause: "usage", message: `Copilot refused its options: ${quoted}` };
  }
  if (cause === "sign-in") return { cause, message: `Copilot could not sign in; run \`copilot login\`. ${quoted}` };
  const message = `Copilot exited with code ${exitCode}${quoted ? `: ${quoted}` : "."}`;
  return { cause: cause === "other" ? "crash" : cause, message };
}

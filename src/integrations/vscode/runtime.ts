import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { onPath } from "../../agent/copilot/locate";
import { GoalError, messageOf, type Refusal } from "../../goal/errors";
import { oneLine } from "../../goal/text";

/** The program is started directly, with no shell. */
export interface Program {
  command: string;
  args: string[];
  env: Record<string, string>;
}

/**
 * An editor started from Copilot's shell or a script inherits these, and they would point every command at the wrong
 * goal.
 */
export const FOREIGN_VARIABLES = [
  "COPILOT_AGENT_SESSION_ID",
  "COPILOT_CLI",
  "GOAL_SHELL_SOCKET",
  "GOAL_SHELL_CHECK",
  "GOAL_SYSTEM_CWD",
  "GOAL_SYSTEM_SESSION_ID",
  "ELECTRON_RUN_AS_NODE",
] as const;

const NODE_TIMEOUT_MS = 10_000;
const run = promisify(execFile);

/** Runs the copy of goal-shell that is bundled in the extension. */
export class Runtime {
  readonly bundle: string;
  readonly env: Record<string, string>;
  #node: string | undefined;

  constructor(bundle: string, inherited: NodeJS.ProcessEnv) {
    this.bundle = bundle;
    const foreign: readonly string[] = FOREIGN_VARIABLES;
    this.env = Object.fromEntries(
      Object.entries(inherited).flatMap(([name, value]) =>
        value === undefined || foreign.includes(name) ? [] : [[name, value]],
      ),
    );
  }

  /** Prefers a real Node, because checks inherit ELECTRON_RUN_AS_NODE, which breaks any check that starts Electron. */
  async program(entry: "goalctl" | "goal-shell", args: readonly string[] = []): Promise<Program> {
    const node = await this.#findNode();
    return {
      command: node ?? process.execPath,
      args: [join(this.bundle, `${entry}.js`), ...args],
      env: node === undefined ? { ...this.env, ELECTRON_RUN_AS_NODE: "1" } : this.env,
    };
  }

  /**
   * Copilot starts hooks with the program that installed them. If that were the editor, each hook would open a window.
   */
  async requireNode(purpose: string): Promise<void> {
    if ((await this.#findNode()) !== undefined) return;
    throw new GoalError(`${purpose} needs Node.js 20.19 or newer on PATH. Install it, then restart the editor.`);
  }

  /** Runs a verb as the person, and resolves with its `--json` answer. Rejects if the verb is refused. */
  async goalctl<Answer>(args: readonly string[], cwd: string, signal?: AbortSignal): Promise<Answer> {
    const stdout = await this.textOf(["--json", ...args], cwd, signal);
    const answer = JSON.parse(stdout) as Answer & { error?: string; refusals?: Refusal[] };
    if (answer.error !== undefined) throw new GoalError(answer.error, { refusals: answer.refusals });
    return answer;
  }

  /** Resolves with what a verb prints, whatever its exit code. Rejects if it prints nothing. */
  async textOf(args: readonly string[], cwd: string, signal?: AbortSignal): Promise<string> {
    const { command, args: words, env } = await this.program("goalctl", args);
    const running = run(command, words, { cwd, env, signal, windowsHide: true, maxBuffer: Number.POSITIVE_INFINITY });
    running.child.stdin?.end();
    const { stdout, stderr } = await running.catch((error: Error & { stdout?: string; stderr?: string }) => ({
      stdout: error.stdout ?? "",
      stderr: error.stderr || `goalctl could not be run in ${cwd}: ${messageOf(error)}`,
    }));
    signal?.throwIfAborted();
    if (stdout === "") throw new GoalError(oneLine(stderr, 600));
    return stdout;
  }

  async #findNode(): Promise<string | undefined> {
    if (this.#node !== undefined) return this.#node;
    // This runs outside the project's folder, where a version manager would pick the project's Node.
    const options = { cwd: this.bundle, env: this.env, timeout: NODE_TIMEOUT_MS, windowsHide: true };
    for (const node of onPath("node", this.env)) {
      const answer = await run(node, ["--print", "process.version + ' ' + process.execPath"], options).catch(
        () => null,
      );
      const [, version = "", path] = /^v(\S+) (.+)/.exec(answer?.stdout ?? "") ?? [];
      if (compareVersions(version, "20.19.0") < 0) continue;
      this.#node = path;
      return path;
    }
    return process.versions.electron === undefined ? process.execPath : undefined;
  }
}

export function compareVersions(one: string, other: string): number {
  return one.localeCompare(other, "en", { numeric: true });
}

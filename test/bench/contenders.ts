import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { readScreen } from "../../src/agent/copilot/screen-state";
import { openGoal } from "../../src/engine/open-goal";
import { stopFor } from "../../src/goal/causes";
import { NPM_LAUNCHER } from "../support/copilot-cache";
import { ALLOW_ALL, ANSWER_PROJECT } from "../support/goals";
import { endKeptShellsAfterTest } from "../support/kept-shells";
import { createSandbox, GOAL_SHELL, type Sandbox } from "../support/sandbox";
import { VirtualTerminal } from "../support/virtual-terminal";
import { writerOf } from "../support/writer";
import { HeldModel } from "./held-model";

/**
 * `bare` is Copilot's binary, and `npm` the launcher that npm installs as `copilot`. `shell` has no goal, and so only
 * its hint row; `goal` has the side pane; `kept` is `shell` with --keep-running.
 */
export type Way = "bare" | "npm" | "tmux" | "shell" | "kept" | "goal";

const [COLS, ROWS] = [100, 30];
/** Copilot gets the same size in each. */
export const SIZES = {
  bare: { cols: COLS, rows: ROWS },
  npm: { cols: COLS, rows: ROWS },
  tmux: { cols: COLS, rows: ROWS },
  shell: { cols: COLS, rows: ROWS + 1 },
  kept: { cols: COLS, rows: ROWS + 1 },
  goal: { cols: COLS + 40, rows: ROWS },
};

export const OBJECTIVE = "Make the answer 42";
export const goalFlags = (check = "sh check.sh") => ["--goal", OBJECTIVE, "--check", check, "--inspector", "never"];

/** One way to run Copilot, with a project, homes and a model of its own. */
export class Contender {
  readonly sandbox = createSandbox(ANSWER_PROJECT);
  readonly model = new HeldModel();
  sessionId = randomUUID();
  terminal: VirtualTerminal;

  private constructor(
    readonly way: Way,
    /** The goal-shell to run. */
    readonly bin: string,
  ) {}

  static async prepare(way: Way, bin = GOAL_SHELL) {
    const contender = new Contender(way, bin);
    // A person's Copilot reads the machine's certificates, which the tests spare it.
    delete contender.sandbox.env.SSL_CERT_FILE;
    const { sandbox, model } = contender;
    await sandbox.startModel(model.respond);
    writeFileSync(join(sandbox.copilotHome, "settings.json"), JSON.stringify({ showTipsOnStartup: false }));
    endKeptShellsAfterTest(sandbox);
    sandbox.onCleanUp(() => contender.terminal?.close());
    return contender;
  }

  /** Resolves at the prompt. */
  static async idle(way: Way, bin = GOAL_SHELL) {
    const contender = await Contender.prepare(way, bin);
    if (way === "goal") contender.pauseGoal();
    await contender.start().untilIdle();
    if (way === "goal") await contender.terminal.until(OBJECTIVE);
    return contender;
  }

  /** Resolves with the first model call waiting for its reply. */
  static async working(way: Way, setUp: (sandbox: Sandbox) => string[] = () => [], bin = GOAL_SHELL) {
    const contender = await Contender.prepare(way, bin);
    contender.start([...(way === "goal" ? goalFlags() : []), ...setUp(contender.sandbox)]);
    if (way !== "goal") await contender.submit(OBJECTIVE);
    await contender.model.request();
    return contender;
  }

  /** Gives the session a goal that shows in the pane and sends nothing. */
  pauseGoal() {
    const { goalHome, dir } = this.sandbox;
    const draft = { objective: OBJECTIVE, options: {} };
    const journal = openGoal(goalHome, { draft, cwd: dir, by: "person", sessionId: this.sessionId });
    writerOf(journal).stop(stopFor("interrupted", "Paused."));
  }

  start(flags: string[] = []) {
    const { sandbox, way } = this;
    const copilot = [sandbox.copilot.command, ...sandbox.copilot.args];
    const words = [`--session-id=${this.sessionId}`, ...ALLOW_ALL, ...flags];
    const [command, ...args] = commandLine(way, sandbox, copilot, words, this.bin);
    this.terminal = new VirtualTerminal(command, args, { ...SIZES[way], cwd: sandbox.dir, env: sandbox.env });
    return this;
  }

  get screen() {
    const { x, y, hidden } = this.terminal.cursor;
    const lines = this.terminal.text({ width: COLS, height: ROWS }).split("\n");
    return readScreen({ lines, cursorX: x, cursorY: y, cursorHidden: hidden });
  }

  untilIdle() {
    return this.terminal.until(() => this.screen.state === "idle");
  }

  untilDraft(draft: string) {
    return this.terminal.until(() => this.screen.draft === draft);
  }

  async submit(prompt: string) {
    await this.untilIdle();
    this.terminal.type(prompt);
    await this.untilDraft(prompt);
    this.terminal.press("enter");
  }
}

export function commandLine(way: Way, sandbox: Sandbox, copilot: string[], args: string[] = [], bin = GOAL_SHELL) {
  if (way === "bare") return [...copilot, ...args];
  if (way === "npm") return [process.execPath, NPM_LAUNCHER, ...args];
  if (way === "kept") return [process.execPath, bin, "--keep-running", ...args];
  if (way !== "tmux") return [process.execPath, bin, ...args];
  const server = ["-u", "-S", join(sandbox.root, `${randomUUID().slice(0, 8)}.sock`), "-f", "/dev/null"];
  sandbox.onCleanUp(() => spawnSync("tmux", [...server, "kill-server"]));
  const options = ["status off", "destroy-unattached on"].flatMap((option) => [";", "set", "-g", ...option.split(" ")]);
  return ["tmux", ...server, "new-session", "env", ...copilot, ...args, ...options];
}

/** Makes a contender for each way, one after another, since launches side by side slow each other down. */
export async function each<Name extends string, Made>(ways: Name[], make: (way: Name) => Made | Promise<Made>) {
  const made = {} as Record<Name, Made>;
  for (const way of ways) made[way] = await make(way);
  return made;
}

import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Respond } from "../../src/demo/scripted-model";
import { listGoals } from "../../src/store/lookup";
import { ALLOW_ALL, ANSWER_CHECK, ANSWER_PROJECT } from "../support/goals";
import { createSandbox, GOAL_SHELL, type Sandbox } from "../support/sandbox";
import { until } from "../support/until";
import { type TerminalOptions, VirtualTerminal } from "../support/virtual-terminal";

export const ANSWER_GOAL = ["--goal", "Make the answer 42", ...ANSWER_CHECK, "--inspector", "never"];
export const COLS = 140;
/** Copilot's share of `COLS`, beside the pane. */
export const COPILOT_COLS = 100;

type AppOptions = TerminalOptions & { nodeArgs?: string[]; script?: string };

/** The built `goal-shell` in a real pty. */
export class App extends VirtualTerminal {
  readonly sandbox: Sandbox;
  readonly untouchedModes = this.modes;

  constructor(sandbox: Sandbox, args: string[], options: AppOptions = {}) {
    const env = { ...sandbox.env, ...options.env };
    super(process.execPath, [...(options.nodeArgs ?? []), options.script ?? GOAL_SHELL, ...args], {
      cols: COLS,
      rows: 40,
      cwd: sandbox.dir,
      ...options,
      env,
    });
    this.sandbox = sandbox;
    sandbox.onCleanUp(() => this.close());
  }

  /** The newest goal, as its journal has it. */
  get goal() {
    return listGoals(this.sandbox.goalHome).goals[0];
  }

  /** The Copilot that the newest goal's owner has noted. */
  get copilotPid() {
    return Number.parseInt(readdirSync(join(this.sandbox.goalHome, "goals", this.goal.id, "children"))[0], 10);
  }

  /** The side pane's text, unwrapped. */
  get pane() {
    return this.text({ x: COPILOT_COLS + 1 }).replace(/\s+/g, " ");
  }

  /** What Copilot's input box holds. */
  get box() {
    const rows = this.text({ width: COPILOT_COLS }).split("\n");
    const top = rows.findLastIndex((row) => row.startsWith("╻"));
    const bottom = rows.findLastIndex((row) => row.startsWith("╹"));
    return top === -1
      ? null
      : rows
          .slice(top + 1, bottom)
          .map((row) => row.slice(2))
          .join("\n");
  }

  ready() {
    return this.until((text) => /Interactive|Plan|Autopilot/.test(text.split("╹").slice(1).join()) && this.box === "");
  }

  untilPane(text: string) {
    return this.until(() => this.pane.includes(text));
  }

  untilStatus(status: string, timeoutMs?: number) {
    return until(
      () => this.goal?.status === status,
      () => `the goal to be ${status}, not ${this.goal?.status} (${this.goal?.reason}). The screen:\n${this.text()}`,
      timeoutMs,
    );
  }

  /** The prefix, then a key. */
  chord(key: string) {
    this.press("ctrl+]", key);
  }

  /** Types a prompt or one of Copilot's commands, and submits it. */
  async submit(text: string) {
    await this.until(() => this.box === "");
    this.type(text);
    await this.until(() => this.box?.startsWith(text));
    this.press("enter");
  }

  /** Runs a line of our own command line. */
  async command(line: string) {
    this.chord(":");
    this.type(line);
    await this.until(`/goal ${line}`);
    this.press("enter");
  }

  async quit() {
    await this.ready();
    await this.submit("/exit");
    return this.exited;
  }
}

export async function startApp(respond: Respond, args = ALLOW_ALL, files = {}, options: AppOptions = {}) {
  const sandbox = createSandbox({ ...ANSWER_PROJECT, ...files });
  const { requests } = await sandbox.startModel(respond);
  return { app: new App(sandbox, args, options), sandbox, requests };
}

/** A step that the model takes only once the test lets it. */
export function gate(reply) {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  const step = Object.assign(
    () => {
      step.reached = true;
      return opened.then(() => reply);
    },
    { open, reached: false },
  );
  return step;
}

export function isAlive(pid: number) {
  try {
    return !/^Z|^$/.test(execFileSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).trim());
  } catch {
    return false;
  }
}

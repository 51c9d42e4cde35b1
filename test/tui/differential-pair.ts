import { randomUUID } from "node:crypto";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { Respond } from "../../src/demo/scripted-model";
import { openGoal } from "../../src/engine/open-goal";
import { stopFor } from "../../src/goal/causes";
import { createSandbox, GOAL_SHELL, type Sandbox } from "../support/sandbox";
import { differingCells, VirtualTerminal } from "../support/virtual-terminal";
import { writerOf } from "../support/writer";

export const OBJECTIVE = "Keep every cell the same";
const PANE_COLS = 40;
const [COLS, ROWS] = [100, 30];
/** A tip is picked at random, and two prompts may fall either side of a minute. */
const SETTINGS = { showTipsOnStartup: false, showTimestamps: false };

interface Options {
  env?: Record<string, string>;
  /** Turns a command line into that of a shell or multiplexer that runs it. */
  within?: (command: string[], sandbox: Sandbox, side: string) => string[];
}

/** Bare Copilot and goal-shell in one folder with one model and session id, so that nothing they show differs. */
export async function startPair(respond: Respond, { env = {}, within = (command) => command }: Options = {}) {
  const sandbox = createSandbox({ "notes.txt": "Notes\n" });
  await sandbox.startModel(respond);
  const sessionId = randomUUID();
  const journal = openGoal(sandbox.goalHome, {
    draft: { objective: OBJECTIVE, options: {} },
    cwd: sandbox.dir,
    by: "person",
    sessionId,
  });
  writerOf(journal).stop(stopFor("interrupted", "Paused."));

  const start = (side: string, program: string[], cols: number) => {
    const home = join(sandbox.root, side);
    cpSync(sandbox.copilotHome, home, { recursive: true });
    writeFileSync(join(home, "settings.json"), JSON.stringify(SETTINGS));
    const [command, ...args] = within([...program, `--session-id=${sessionId}`], sandbox, side);
    const terminal = new VirtualTerminal(command, args, {
      ...{ cols, rows: ROWS, cwd: sandbox.dir },
      env: { ...sandbox.env, ...env, COPILOT_HOME: home },
    });
    sandbox.onCleanUp(() => terminal.close());
    return terminal;
  };
  const bare = start("bare", [sandbox.copilot.command, ...sandbox.copilot.args], COLS);
  const ours = start("ours", [process.execPath, GOAL_SHELL], COLS + PANE_COLS);
  return new Pair(sandbox, bare, ours);
}

class Pair {
  constructor(
    readonly sandbox: Sandbox,
    readonly bare: VirtualTerminal,
    readonly ours: VirtualTerminal,
  ) {}

  both<Result>(act: (terminal: VirtualTerminal) => Result) {
    return Promise.all([this.bare, this.ours].map(act));
  }

  async submit(text: string) {
    await this.both(async (terminal) => {
      terminal.type(text);
      await terminal.until((screen) => screen.split("\n")[terminal.cursor.y]?.includes(text));
      terminal.press("enter");
    });
  }

  /** Copilot gets this size on both sides. */
  resize(cols: number, rows: number) {
    this.bare.resize(cols, rows);
    this.ours.resize(cols + PANE_COLS, rows);
  }

  /** Waits until bare Copilot's screen is as `shows` says, and ours is the same in every cell beside the pane. */
  async expectSame(name: string, shows: RegExp | ((text: string) => unknown)) {
    const holds = typeof shows === "function" ? shows : (text: string) => shows.test(text);
    await this.bare.until(holds);
    const state = () => ({
      shown: Boolean(holds(this.bare.text())),
      pane: this.ours.text({ x: this.bare.xterm.cols }).includes(OBJECTIVE),
      differences: this.differences().slice(0, 10),
    });
    const wanted = { shown: true, pane: true, differences: [] };
    await this.ours.until(() => JSON.stringify(state()) === JSON.stringify(wanted)).catch(() => {});
    expect(state(), `${name}:\n${this.bare.text()}\n${this.ours.text()}\n`).toEqual(wanted);
  }

  differences() {
    const { bare, ours } = this;
    const [wanted, found] = [bare, ours].map(({ cursor }) => (cursor.hidden ? "hidden" : `${cursor.x},${cursor.y}`));
    const cursor = wanted === found ? [] : [`cursor: expected ${wanted}, found ${found}`];
    return [...cursor, ...differingCells(bare.cells(), ours.cells({ width: bare.xterm.cols }))];
  }
}

import { onTestFinished } from "vitest";
import { PtyChild } from "../../src/terminal/child";
import { createXterm, isCursorHidden, parseNow, wantsSgrMouse } from "../../src/terminal/xterm";
import { type Region, viewCells } from "./terminal-cells";
import { encodeKey } from "./terminal-keys";
import { emulateModernTerminal } from "./terminal-state";
import { skipIfQuick } from "./tier";

export { differingCells } from "./terminal-cells";

export interface TerminalOptions {
  cols?: number;
  rows?: number;
  cwd?: string;
  /** The whole environment. By default this process's, as in a truecolor xterm outside tmux. */
  env?: NodeJS.ProcessEnv;
  /** False leaves colour, keyboard and version queries unanswered, as an old terminal does. */
  answers?: boolean;
  /** False makes a terminal without the kitty keyboard protocol. */
  kitty?: boolean;
  /** As `#rrggbb`. */
  background?: string;
}

type Condition = string | RegExp | ((text: string) => unknown);

const TIMEOUT_MS = 90_000;
/** A condition may be about something off the screen, such as a file. */
const POLL_MS = 50;
/** Shows output this late, and in pieces, which fails a test that asserts on something that it did not wait for. */
const LAG_MS = Number(process.env.TEST_TERMINAL_LAG_MS ?? 0);
/** After a line, a bell, a string sequence or a change of mode. */
const AFTER_SEQUENCE = /(?<=[\n\x07]|\x1b\\|\x1b\[[?<>][\d;]*[hlum])/;

/** Runs a command in a real pty and shows it as a modern terminal would. Ends it when the test ends. */
export class VirtualTerminal {
  readonly child: PtyChild;
  readonly xterm;
  /** Title, colours, clipboard, bells and the rest of what a program can change besides cells. */
  readonly state;
  raw = "";
  exitCode: number | undefined;
  readonly exited: Promise<number>;
  readonly #waiters = new Set<() => void>();

  constructor(command: string, args: string[] = [], options: TerminalOptions = {}) {
    skipIfQuick();
    const { cols = 120, rows = 30, cwd } = options;
    const env = options.env ?? { ...process.env, TERM: "xterm-256color", COLORTERM: "truecolor", TMUX: undefined };
    const defined = Object.fromEntries(Object.entries(env).filter(([, value]) => value !== undefined));
    this.xterm = createXterm(cols, rows, 5000);
    this.child = new PtyChild({ command, args, cols, rows, cwd, env: defined });
    this.state = emulateModernTerminal(this.xterm, options, (answer) => this.child.write(answer));
    this.child.read((output) => {
      for (const piece of LAG_MS > 0 ? output.split(AFTER_SEQUENCE) : [output]) afterLag(() => this.#show(piece));
    });
    this.exited = this.child.exited.then(async ({ code }) => {
      await new Promise<void>(afterLag);
      this.exitCode = code;
      return code;
    });
    onTestFinished(() => this.close());
  }

  get pid() {
    return this.child.pid;
  }

  get cursor() {
    const { cursorX, cursorY } = this.xterm.buffer.active;
    return { x: Math.min(cursorX, this.xterm.cols - 1), y: cursorY, hidden: isCursorHidden(this.xterm) };
  }

  /** All that a program must put back before it exits. Read it first thing to get the untouched values. */
  get modes() {
    const { kittyFlags, modifyOtherKeys, cursorShape, colours, progress, privateModes, titleStack } = this.state;
    const screen = this.xterm.buffer.active.type;
    return {
      ...this.xterm.modes,
      screen,
      sgrMouse: wantsSgrMouse(this.xterm),
      cursorHidden: isCursorHidden(this.xterm),
      kittyFlags: kittyFlags[screen].at(-1) ?? 0,
      modifyOtherKeys,
      cursorShape,
      progress,
      pushedTitles: titleStack.length,
      colours: { ...colours },
      privateModes: { ...privateModes },
    };
  }

  /** Sends text or bytes just as they are. */
  type(input: string | Buffer) {
    this.child.write(input);
  }

  /** Sends keys such as "enter", "ctrl+]" or "shift+tab", in the keyboard protocol that is in force. */
  press(...names: string[]) {
    for (const name of names) this.type(encodeKey(name, this.modes));
  }

  paste(text: string) {
    const pasted = text.replace(/\r?\n/g, "\r");
    this.type(this.xterm.modes.bracketedPasteMode ? `\x1b[200~${pasted}\x1b[201~` : pasted);
  }

  /** Cells count from 0. */
  click(x: number, y: number) {
    this.#report(0, x, y, "M");
    this.#report(0, x, y, "m");
  }

  drag(from: { x: number; y: number }, to: { x: number; y: number }) {
    this.#report(0, from.x, from.y, "M");
    this.#report(32, to.x, to.y, "M");
    this.#report(0, to.x, to.y, "m");
  }

  /** As in real terminals, an untracked wheel sends arrow keys on the alternate screen. */
  wheel(direction: "up" | "down", x: number, y: number) {
    if (this.modes.mouseTrackingMode === "none" && this.modes.screen === "alternate") this.press(direction);
    else this.#report(direction === "up" ? 64 : 65, x, y, "M");
  }

  resize(cols: number, rows: number) {
    this.xterm.resize(cols, rows);
    this.child.resize(cols, rows);
  }

  /** The screen, or a part of it, without trailing blanks. */
  text({ x = 0, y = 0, width = this.xterm.cols - x, height = this.xterm.rows - y }: Region = {}) {
    const { active } = this.xterm.buffer;
    const lines = Array.from({ length: height }, (_, row) => active.getLine(active.baseY + y + row));
    return lines
      .map((line) => line?.translateToString(true, x, x + width).trimEnd() ?? "")
      .join("\n")
      .trimEnd();
  }

  cells(region?: Region) {
    return viewCells(this.xterm, region);
  }

  /** Waits until a whole frame meets the condition, and returns its text. Fails with the screen in the message. */
  until(condition: Condition, timeoutMs = TIMEOUT_MS) {
    const holds = (text: string) => {
      if (typeof condition === "function") return condition(text);
      return typeof condition === "string" ? text.includes(condition) : text.search(condition) >= 0;
    };
    // Made here, so that its stack points at the test.
    const failure = new Error();
    const deadline = Date.now() + timeoutMs;
    return new Promise<string>((resolve, reject) => {
      const check = () => {
        const text = this.text();
        const hasExited = this.exitCode !== undefined;
        try {
          if ((hasExited || !this.xterm.modes.synchronizedOutputMode) && holds(text)) resolve(text);
          // After the exit the screen is final, but a function may be waiting for something else.
          else if (Date.now() > deadline || (hasExited && typeof condition !== "function")) {
            const why = hasExited ? `The command exited with ${this.exitCode}` : `${timeoutMs} ms passed`;
            failure.message = `${why} without ${condition}. The screen:\n${text}`;
            reject(failure);
          } else return;
        } catch (error) {
          reject(error);
        }
        clearInterval(timer);
        this.#waiters.delete(check);
      };
      const timer = setInterval(check, POLL_MS);
      this.#waiters.add(check);
      check();
    });
  }

  /** Hangs up, as closing the window does. */
  async close() {
    await this.child.end("SIGHUP", 5000);
    await this.exited;
  }

  #show(output: string) {
    this.raw += output;
    parseNow(this.xterm, output);
    for (const check of this.#waiters) check();
  }

  #report(code: number, x: number, y: number, final: string) {
    if (this.modes.mouseTrackingMode !== "none") this.type(`\x1b[<${code};${x + 1};${y + 1}${final}`);
  }
}

function afterLag(act: () => void) {
  if (LAG_MS > 0) setTimeout(act, LAG_MS);
  else act();
}

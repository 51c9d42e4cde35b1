// This file imports no package but node-pty, so that the child can be starting while the rest of the program loads.
import { readSync } from "node:fs";
import type { Readable } from "node:stream";
import { type IPty, spawn } from "node-pty";
import { killTree, signalGroup } from "../process/kill-tree";

export interface ChildOptions {
  command: string;
  args: string[];
  cols: number;
  rows: number;
  cwd?: string;
  env?: NodeJS.ProcessEnv;
}

export interface ChildExit {
  /** When a signal ended the child, this is 128 plus its number, as a shell reports it. */
  code: number;
  signal: number | undefined;
}

/** How much output is kept for a reader that has yet to attach, before the child is made to wait. */
const MAX_UNREAD = 1 << 20;
const GRACE_MS = 2000;

/** A program in a pty of its own. Every method is safe to call after it has exited. */
export class PtyChild {
  /** Settles after the last of the output has been read. */
  readonly exited: Promise<ChildExit>;
  readonly #pty: IPty;
  #running = true;
  #unread = "";
  #reader: ((output: string) => void) | undefined;

  constructor({ command, args, cols, rows, cwd, env = process.env }: ChildOptions) {
    // node-pty drops TMUX and the like when given process.env itself, so it gets a copy.
    this.#pty = spawn(command, args, { cols, rows, cwd, env: { ...env }, name: env.TERM ?? "xterm-256color" });
    if (process.platform !== "win32") readToTheEnd(this.#pty);
    this.#pty.onData((output) => this.#receive(output));
    this.exited = new Promise((resolve) => {
      this.#pty.onExit(({ exitCode, signal }) => {
        this.#running = false;
        resolve(signal ? { code: 128 + signal, signal } : { code: exitCode, signal: undefined });
      });
    });
  }

  get pid(): number {
    return this.#pty.pid;
  }

  get running(): boolean {
    return this.#running;
  }

  get size(): { cols: number; rows: number } {
    return { cols: this.#pty.cols, rows: this.#pty.rows };
  }

  /** Hands over everything printed so far, then the rest as it comes. */
  read(reader: (output: string) => void): void {
    const unread = this.#unread;
    this.#unread = "";
    this.#reader = reader;
    if (unread !== "") reader(unread);
    if (unread.length > MAX_UNREAD) this.#pty.resume();
  }

  write(input: string | Buffer): void {
    if (this.#running) this.#pty.write(input);
  }

  resize(cols: number, rows: number): void {
    if (!this.#running || (cols === this.#pty.cols && rows === this.#pty.rows)) return;
    try {
      this.#pty.resize(cols, rows);
    } catch {
      // The pty closes a moment before the exit is reported.
    }
  }

  /** Signals the child's process group, which its pid names. Windows has no signals: there the child just ends. */
  kill(signal: NodeJS.Signals = "SIGHUP"): void {
    if (!this.#running) return;
    if (process.platform === "win32") this.#pty.kill();
    else signalGroup(this.pid, signal);
  }

  stop(): void {
    if (process.platform !== "win32") this.kill("SIGSTOP");
  }

  continue(): void {
    if (process.platform !== "win32") this.kill("SIGCONT");
  }

  /** Asks the child to end, and kills it if it outlasts the grace period. */
  async end(signal: NodeJS.Signals = "SIGTERM", graceMs = GRACE_MS): Promise<ChildExit> {
    if (!this.#running) return this.exited;
    const killing = killTree(this.pid, { signal, graceMs, exited: this.exited });
    // A stopped child cannot act on the signal.
    this.continue();
    await killing;
    return this.exited;
  }

  #receive(output: string): void {
    if (this.#reader) {
      this.#reader(output);
      return;
    }
    this.#unread += output;
    if (this.#unread.length > MAX_UNREAD) this.#pty.pause();
  }
}

/**
 * Once the child has hung up, Node takes a short read for the end of the stream. A pty gives 4 KB at a time,
 * so the rest of an exit message would be lost. This reads it just before the stream ends.
 */
function readToTheEnd(pty: IPty): void {
  const { fd, _socket: stream } = pty as unknown as { fd: number; _socket: Readable };
  const push = stream.push.bind(stream);
  stream.push = (chunk, encoding) => {
    if (chunk === null) for (let rest = readNow(fd); rest.length > 0; rest = readNow(fd)) push(rest);
    return push(chunk, encoding);
  };
}

function readNow(fd: number): Buffer {
  const buffer = Buffer.alloc(4096);
  try {
    return buffer.subarray(0, readSync(fd, buffer));
  } catch {
    // EIO is how a pty says that nothing is left.
    return Buffer.alloc(0);
  }
}

// This file imports no package but node-pty, so that the child can be starting while the rest of the program loads.
import { readSync, writeSync } from "node:fs";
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

/** The private parts of node-pty that are used on Unix. They are why the package is pinned to one version. */
type UnixPty = IPty & { fd: number; _socket: Readable; _writeStream: { _writeQueue: unknown[] } };

/** How much output is kept for a reader that has yet to attach, before the child is made to wait. */
const MAX_UNREAD = 1 << 20;
const GRACE_MS = 2000;

/** A program in a pty of its own. Every method is safe to call after it has exited. */
export class PtyChild {
  /** Settles after the last of the output has been read. */
  readonly exited: Promise<ChildExit>;
  /** Settles at the first output, or at the exit. */
  readonly started: Promise<unknown>;
  readonly #pty: IPty;
  #running = true;
  #unread = "";
  #reader: ((output: string) => void) | undefined;

  constructor({ command, args, cols, rows, cwd, env = process.env }: ChildOptions) {
    // node-pty drops TMUX and the like when given process.env itself, so it gets a copy.
    this.#pty = spawn(command, args, { cols, rows, cwd, env: { ...env }, name: env.TERM ?? "xterm-256color" });
    if (process.platform !== "win32") readToTheEnd(this.#pty as UnixPty);
    this.#pty.onData((output) => this.#receive(output));
    this.exited = new Promise((resolve) => {
      this.#pty.onExit(({ exitCode, signal }) => {
        this.#running = false;
        resolve(signal ? { code: 128 + signal, signal } : { code: exitCode, signal: undefined });
      });
    });
    this.started = Promise.race([this.exited, new Promise((resolve) => this.#pty.onData(resolve))]);
  }

  /** On Windows it is unknown until the child has `started`. */
  get pid(): number | undefined {
    return this.#pty.pid || undefined;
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
    if (!this.#running) return;
    const rest = process.platform === "win32" ? input : writeNow(this.#pty as UnixPty, Buffer.from(input));
    if (rest.length > 0) this.#pty.write(rest);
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
    if (process.platform === "win32" || this.pid === undefined) this.#pty.kill();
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
    const killing = this.pid ? killTree(this.pid, { signal, graceMs, exited: this.exited }) : this.kill(signal);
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
 * The end of a child's output can be lost in two ways. Node takes a short read after a hang-up for the end of the
 * stream, and node-pty destroys the stream 200 ms after the exit, even if this process was too busy to read it.
 * So the rest is read just before either happens.
 */
function readToTheEnd({ fd, _socket: stream }: UnixPty): void {
  const push = stream.push.bind(stream);
  const destroy = stream.destroy.bind(stream);
  const pushRest = (): void => {
    for (let rest = readNow(fd); rest.length > 0; rest = readNow(fd)) push(rest);
  };
  stream.push = (chunk, encoding) => {
    if (chunk === null) pushRest();
    return push(chunk, encoding);
  };
  stream.destroy = (error) => {
    if (!stream.destroyed && !stream.readableEnded) {
      pushRest();
      while (stream.read() !== null);
    }
    return destroy(error);
  };
}

/** Writes what the pty takes at once, and returns the rest. node-pty would hand even one key to another thread. */
function writeNow({ fd, _socket: stream, _writeStream: queued }: UnixPty, input: Buffer): Buffer {
  if (stream.destroyed || queued._writeQueue.length > 0) return input;
  try {
    return input.subarray(writeSync(fd, input));
  } catch {
    return input;
  }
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

import { InputDecoder } from "./input-decoder";
import type { Size, Terminal, TerminalEvents } from "./terminal";
import type { Token } from "./tokens";

const ENDING_SIGNALS: NodeJS.Signals[] = ["SIGTERM", "SIGHUP", "SIGINT", "SIGQUIT"];

/** The terminal that this process runs in. */
export class ProcessTerminal implements Terminal {
  #events: TerminalEvents | undefined;
  readonly #decoder = new InputDecoder();
  #releases: (() => void)[] = [];
  #cancelFlush: (() => void) | undefined;

  get size(): Size {
    // Some ptys report a size of 0.
    return { cols: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
  }

  colourDepth(env: NodeJS.ProcessEnv): number {
    return process.stdout.getColorDepth(env);
  }

  write(output: string): void {
    if (output !== "") process.stdout.write(output);
  }

  take(events: TerminalEvents): void {
    this.#events = events;
    // Once the window is closed every read and write fails, even after `release`. SIGHUP already reports that.
    for (const stream of [process.stdin, process.stdout]) stream.off("error", ignore).on("error", ignore);
    setRawMode(true);
    this.#listen(process.stdin, "data", (bytes: Buffer) => this.#deliver(this.#decoder.push(bytes)));
    this.#listen(process.stdout, "resize", () => events.onResize());
    this.#listen(process, "exit", () => events.onExit());
    for (const signal of ENDING_SIGNALS) this.#listen(process, signal, () => events.onSignal(signal));
    if (process.platform !== "win32") this.#listen(process, "SIGTSTP", () => events.onSuspend());
    process.stdin.resume();
  }

  release(): void {
    this.#cancelFlush?.();
    process.stdin.pause();
    setRawMode(false);
    for (const release of this.#releases.splice(0)) release();
  }

  /** Stops this job until `fg`. With no job-control shell to return to, the system ignores the signal. */
  stopJob(): void {
    process.kill(0, "SIGTSTP");
    // The shell got any resize in the meantime, and Node reads the size again only on this signal.
    process.kill(process.pid, "SIGWINCH");
  }

  #deliver(tokens: Token[]): void {
    this.#cancelFlush?.();
    const wait = this.#decoder.waitMs;
    if (wait !== undefined) {
      let immediate: NodeJS.Immediate | undefined;
      // After a busy spell timers run before reads, so one more turn lets the rest of a sequence in.
      const timer = setTimeout(() => {
        immediate = setImmediate(() => this.#deliver(this.#decoder.flush()));
      }, wait);
      this.#cancelFlush = () => {
        clearTimeout(timer);
        clearImmediate(immediate);
      };
    }
    if (tokens.length > 0) this.#events?.onTokens(tokens);
  }

  #listen(emitter: NodeJS.EventEmitter, event: string, listener: (bytes: Buffer) => void): void {
    emitter.on(event, listener);
    this.#releases.push(() => emitter.off(event, listener));
  }
}

function setRawMode(isRaw: boolean): void {
  if (process.stdin.isTTY) process.stdin.setRawMode(isRaw);
}

function ignore(): void {}

import type { Token } from "./tokens";

export interface Size {
  cols: number;
  rows: number;
}

export interface TerminalEvents {
  /** Receives all the tokens of one read together. */
  onTokens(tokens: Token[]): void;
  onResize(): void;
  onSuspend(): void;
  onSignal(signal: NodeJS.Signals): void;
  /** The process is ending, perhaps by a crash, so only synchronous work can still be done. */
  onExit(): void;
  /** The attached terminal is about to change. What is written now still reaches the old one. */
  beforeSwitch(): void;
  afterSwitch(): void;
}

export interface Terminal {
  readonly size: Size;
  /** While this is false, nobody sees what is written. */
  readonly isAttached: boolean;
  colourDepth(env: NodeJS.ProcessEnv): number;
  write(output: string): void;
  /** Switches to raw input, and reports to `events` until `release` is called. */
  take(events: TerminalEvents): void;
  release(): void;
  /** Stops the terminal's job as Ctrl+Z does. If that job is this process, it returns after `fg`. */
  stopJob(): void;
  /** Gives the terminal back while the program goes on. Only a terminal in another process has this. */
  detach?(): void;
}

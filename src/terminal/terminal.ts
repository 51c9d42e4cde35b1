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
}

/** The terminal that the person sits at. */
export interface Terminal {
  readonly size: Size;
  /** Returns how many bits of colour the terminal shows. */
  colourDepth(env: NodeJS.ProcessEnv): number;
  write(output: string): void;
  /** Switches to raw input, and reports to `events` until `release` is called. */
  take(events: TerminalEvents): void;
  release(): void;
  /** Stops the job as Ctrl+Z does, and returns after `fg`. */
  stopJob(): void;
}

import {
  colourDepth,
  ENDING_SIGNALS,
  onSignals,
  readRawInput,
  stopJob,
  terminalSize,
  writeToTerminal,
} from "./process-io";
import type { Size, Terminal, TerminalEvents } from "./terminal";
import { TokenReader } from "./token-reader";

export class ProcessTerminal implements Terminal {
  readonly isAttached = true;
  readonly colourDepth = colourDepth;
  readonly write = writeToTerminal;
  readonly stopJob = stopJob;
  #releases: (() => unknown)[] = [];

  get size(): Size {
    return terminalSize();
  }

  take(events: TerminalEvents): void {
    const reader = new TokenReader(events.onTokens);
    process.on("exit", events.onExit);
    this.#releases = [
      () => reader.stop(),
      readRawInput((bytes) => reader.push(bytes), events.onResize),
      () => process.off("exit", events.onExit),
      onSignals(ENDING_SIGNALS, events.onSignal),
      onSignals(process.platform === "win32" ? [] : ["SIGTSTP"], events.onSuspend),
    ];
  }

  release(): void {
    for (const release of this.#releases.splice(0)) release();
  }
}

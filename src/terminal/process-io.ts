// These functions are the only code of the interactive app that touches this process's stdin and stdout.
import type { Size } from "./terminal";

export const ENDING_SIGNALS: readonly NodeJS.Signals[] = ["SIGTERM", "SIGHUP", "SIGINT", "SIGQUIT"];

export function terminalSize(): Size {
  // Some ptys report a size of 0.
  return { cols: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
}

export function colourDepth(env: NodeJS.ProcessEnv): number {
  return process.stdout.getColorDepth(env);
}

export function writeToTerminal(output: string): void {
  if (output !== "") process.stdout.write(output);
}

/** Switches to raw input and reports it. Returns a function that undoes this. */
export function readRawInput(onInput: (bytes: Buffer) => void, onResize: () => void): () => void {
  // Once the window is closed every read and write fails, even later on. SIGHUP already reports that.
  for (const stream of [process.stdin, process.stdout]) stream.off("error", ignore).on("error", ignore);
  setRawMode(true);
  process.stdin.on("data", onInput).resume();
  process.stdout.on("resize", onResize);
  return () => {
    process.stdin.off("data", onInput).pause();
    process.stdout.off("resize", onResize);
    setRawMode(false);
  };
}

export function onSignals(signals: readonly NodeJS.Signals[], listener: (signal: NodeJS.Signals) => void): () => void {
  for (const signal of signals) process.on(signal, listener);
  return () => {
    for (const signal of signals) process.off(signal, listener);
  };
}

/** Stops this job until `fg`. With no job-control shell to return to, the system ignores the signal. */
export function stopJob(): void {
  process.kill(0, "SIGTSTP");
  // The shell got any resize in the meantime, and Node reads the size again only on this signal.
  process.kill(process.pid, "SIGWINCH");
}

function setRawMode(isRaw: boolean): void {
  if (process.stdin.isTTY) process.stdin.setRawMode(isRaw);
}

function ignore(): void {}

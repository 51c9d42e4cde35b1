import { GoalError } from "../goal/errors";

export class Interrupted extends GoalError {}

export const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/**
 * On a signal, aborts the work so that it can end its checks and its Inspector. A second signal ends the process at
 * once.
 */
export async function interruptible<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const interruption = new AbortController();
  const interrupt = (name: string): void => interruption.abort(new Interrupted(`Interrupted by ${name}.`));
  for (const name of STOP_SIGNALS) process.once(name, interrupt);
  try {
    return await work(interruption.signal);
  } catch (error) {
    throw interruption.signal.reason ?? error;
  } finally {
    for (const name of STOP_SIGNALS) process.off(name, interrupt);
  }
}

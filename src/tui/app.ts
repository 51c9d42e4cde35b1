import { constants } from "node:os";
import { stopFor } from "../goal/causes";
import type { GoalView } from "../goal/view";
import type { Compositor } from "../terminal/compositor";
import { assemble, type Started } from "./assemble";
import type { ShellResult } from "./options";

/** Why the shell is ending before Copilot has. */
type EarlyEnd = { signal: NodeJS.Signals } | { fault: unknown } | { asked: true };

/** Runs the app around a Copilot that is already starting. However it ends, it leaves no process behind. */
export async function runApp(started: Started): Promise<ShellResult> {
  const { options, terminal } = started;
  const { compositor, host, restarts, notifier, keeping, begin, close } = await assemble(started);
  const early = watchForEarlyEnd(compositor, options.signal);
  let end: EarlyEnd | { code: number };
  let goal: GoalView | null = null;
  let backlogSummary = "";
  try {
    compositor.enter();
    const running = restarts.run();
    begin();
    end = await Promise.race([running, early.first, keeping.idle.then(() => ({ asked: true as const }))]);
  } catch (fault) {
    end = { fault };
  }
  try {
    backlogSummary = await close();
    const record = host.engine?.record;
    // The goal is closed first, or the abort that Copilot logs as it exits would look like the person's.
    await host.close(restarts.startFault ? stopFor("copilot-never-started", restarts.startFault) : undefined);
    goal = record?.view() ?? null;
  } finally {
    const { code } = await restarts.end();
    if ("asked" in end) end = { code };
    notifier.dismiss();
    compositor.setCovered(false);
    compositor.leave();
    early.stop();
  }
  if (goal !== null) terminal.write(await (await import("./output/exit-summary")).exitSummary(goal, options.env));
  if (backlogSummary !== "") terminal.write(backlogSummary);
  if ("fault" in end) throw end.fault;
  return { exitCode: "code" in end ? end.code : 128 + constants.signals[end.signal], goal };
}

function watchForEarlyEnd(compositor: Compositor, signal?: AbortSignal): { first: Promise<EarlyEnd>; stop(): void } {
  let end: (why: EarlyEnd) => void = () => {};
  const first = new Promise<EarlyEnd>((resolve) => {
    end = resolve;
  });
  const onFault = (fault: unknown): void => end({ fault });
  const onAbort = (): void => end({ asked: true });
  compositor.onSignal = (signal) => end({ signal });
  process.on("uncaughtException", onFault);
  signal?.addEventListener("abort", onAbort);
  if (signal?.aborted) onAbort();
  const stop = (): void => {
    process.off("uncaughtException", onFault);
    signal?.removeEventListener("abort", onAbort);
  };
  return { first, stop };
}

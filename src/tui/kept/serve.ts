import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { GoalError, messageOf, UsageError } from "../../goal/errors";
import { makeRuntimeDir } from "../../store/home";
import type { ShellOptions } from "../options";
import { startShell } from "../start";
import { type ShellAddress, ShellRecord, type ShellState } from "./records";
import { SocketTerminal } from "./socket-terminal";

export type StartReply = (ShellAddress & { type: "listening" }) | { type: "ended"; exitCode: number; error: string };

/** The terminal that started the shell attaches at once, unless it was closed in that moment. */
const FIRST_ATTACH_MS = 60_000;
/** A terminal that does not read the last output for this long is not waited for. */
const LAST_OUTPUT_MS = 5000;

/** Runs the interactive app in a process that has no terminal, and lets terminals attach to it over a socket. */
export async function serveShell(options: ShellOptions, reply: (message: StartReply) => void): Promise<void> {
  const secret = randomUUID();
  const terminal = new SocketTerminal(secret);
  const cleanUps: (() => void)[] = [];
  let end: { exitCode: number; error?: string } = { exitCode: 1 };
  try {
    const { socket, remove } = makeRuntimeDir();
    cleanUps.push(remove);
    const server = createServer((connection) => terminal.accept(connection)).listen(socket);
    await once(server, "listening");
    if (process.platform !== "win32") chmodSync(socket, 0o600);
    const record = new ShellRecord(options.env, { socket, secret });
    cleanUps.push(() => record.remove());
    record.write({ cwd: options.cwd, attached: true, goal: null });
    reply({ type: "listening", socket, secret });

    // Copilot needs a terminal's size to start, and asks it about its colours and keys.
    await new Promise<void>((resolve, reject) => {
      terminal.onFirstAttach = resolve;
      setTimeout(reject, FIRST_ATTACH_MS, new GoalError("No terminal attached to the new shell."));
    });
    end = await startShell({ ...options, onState: (state) => updateRecord(record, state) }, terminal);
  } catch (error) {
    const failure = failureOf(error);
    reply({ type: "ended", ...failure });
    end = failure;
  }
  for (const cleanUp of cleanUps) cleanUp();
  await Promise.race([terminal.end(end.exitCode, end.error), sleep(LAST_OUTPUT_MS)]);
}

function updateRecord(record: ShellRecord, state: ShellState): void {
  try {
    record.write(state);
  } catch {
    // On a full disk the older record still leads to this shell.
  }
}

function failureOf(error: unknown): { exitCode: number; error: string } {
  const stack = error instanceof Error && !(error instanceof GoalError) ? error.stack : undefined;
  return { exitCode: error instanceof UsageError ? 2 : 1, error: stack ?? messageOf(error) };
}

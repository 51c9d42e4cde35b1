import { fork } from "node:child_process";
import { fileURLToPath } from "node:url";
import { GoalError, UsageError } from "../../goal/errors";
import type { ShellOptions } from "../options";
import { attach } from "./attach";
import type { StartReply } from "./serve";

/** Starts the app in a process that outlives this terminal, and attaches to it. Resolves with the exit code. */
export async function startKeptShell(options: ShellOptions): Promise<number> {
  // The build puts every entry point and chunk in one folder.
  const entry = fileURLToPath(new URL("kept-shell.js", import.meta.url));
  // A session of its own keeps the terminal's hang-up and its Ctrl+C away from the shell.
  const shell = fork(entry, { detached: true, stdio: ["ignore", "ignore", "ignore", "ipc"], env: options.env });
  const reply = await new Promise<StartReply>((resolve, reject) => {
    const fail = (): void => reject(new GoalError("The shell ended as it started. Try it without --keep-running."));
    shell.once("message", resolve).on("error", fail).once("disconnect", fail).send(options);
  });
  shell.disconnect();
  shell.unref();
  if (reply.type === "ended") throw new (reply.exitCode === 2 ? UsageError : GoalError)(reply.error);
  return attach(reply, options.env);
}

// This file imports little, so that Copilot is already starting while the rest of the shell loads.
import { statSync } from "node:fs";
import { UsageError } from "../goal/errors";
import { ProcessTerminal } from "../terminal/process-terminal";
import type { Terminal } from "../terminal/terminal";
import { CopilotLauncher } from "./copilot/launcher";
import type { ShellOptions, ShellResult } from "./options";
import type { Setup } from "./setup";

/** Runs the interactive app. Resolves once Copilot has ended and the terminal is restored. */
export async function startShell(
  options: ShellOptions,
  terminal: Terminal = new ProcessTerminal(),
): Promise<ShellResult> {
  if (!statSync(options.cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError(`${options.cwd} is not a folder.`);
  }
  const loadSetup = async (): Promise<Setup> => (await import("./setup")).loadSetup(options);
  // A goal's model may come from the config. Without a goal, nothing in the config decides how Copilot starts.
  const early = options.goal && (await loadSetup());
  const launcher = new CopilotLauncher(options);
  try {
    const child = launcher.start({ ...early?.config.options, ...options.options }.builderModel ?? null, terminal.size);
    const [setup, { runApp }] = await Promise.all([early ?? loadSetup(), import("./app")]);
    return await runApp({ options, setup, launcher, child, terminal });
  } finally {
    await launcher.close();
  }
}

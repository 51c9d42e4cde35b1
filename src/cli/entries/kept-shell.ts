// `goal-shell --keep-running` starts this in the background, and sends it the shell's options.
import { serveShell } from "../../tui/kept/serve";
import type { ShellOptions } from "../../tui/options";

process.once("message", async (options: ShellOptions) => {
  await serveShell(options, (reply) => process.connected && process.send?.(reply, undefined, undefined, () => {}));
  process.exit();
});

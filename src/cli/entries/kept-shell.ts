// `goal-shell --keep-running` starts this in the background, and sends it the shell's options.
import type { ShellOptions } from "../../tui/options";
import { enableCompileCache } from "../compile-cache";

enableCompileCache();
process.once("message", async (options: ShellOptions) => {
  const { serveShell } = await import("../../tui/kept/serve");
  await serveShell(options, (reply) => process.connected && process.send?.(reply, undefined, undefined, () => {}));
  process.exit();
});

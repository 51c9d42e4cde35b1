import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { makeRuntimeDir, type RuntimeDir } from "../../store/home";
import { type PluginLaunch, writePlugin } from "./plugin";

/** What a Copilot needs, to be started under a host. */
export interface Launch extends PluginLaunch {
  runtime: RuntimeDir;
  /** The file whose presence makes Copilot report its tool calls. */
  activeFlag: string;
}

/** Light, so that Copilot can be started before the host has loaded. */
export function prepareLaunch(env: NodeJS.ProcessEnv): Launch {
  const runtime = makeRuntimeDir();
  const activeFlag = join(runtime.dir, "active");
  const options = { hookScript: bundled("hook.js"), mcpScript: bundled("mcp.js"), socket: runtime.socket, activeFlag };
  return { ...writePlugin(join(runtime.dir, "plugin"), options, env), runtime, activeFlag };
}

/** The build puts every entry point and chunk in one folder. */
function bundled(name: string): string {
  return fileURLToPath(new URL(name, import.meta.url));
}

import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { makeRuntimeDir } from "../../store/home";
import type { Launch } from "../port";
import { endLeftoverShells } from "./leftover-shells";
import { PLUGIN_FILES, writePlugin } from "./plugin";

/** This imports few modules, so that Copilot can be started before the host has loaded. */
export function prepareLaunch(env: NodeJS.ProcessEnv): Launch {
  const runtime = makeRuntimeDir();
  const activeFlag = join(runtime.dir, "active");
  const options = { mcpScript: bundled("mcp.js"), socket: runtime.socket, activeFlag };
  const plugin = join(runtime.dir, "plugin");
  return {
    ...writePlugin(plugin, options, env),
    runtime,
    activeFlag,
    folders: [runtime.dir, plugin],
    restore(): void {
      if (Object.values(PLUGIN_FILES).every((name) => existsSync(join(plugin, name)))) return;
      runtime.restore();
      writePlugin(plugin, options, env);
    },
    endLeftovers: () => endLeftoverShells(runtime.socket),
  };
}

/** The build puts every entry point and chunk in one folder. */
function bundled(name: string): string {
  return fileURLToPath(new URL(name, import.meta.url));
}

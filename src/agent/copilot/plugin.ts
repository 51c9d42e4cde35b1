import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { posixWord, powershellWord } from "../../process/quoting";
import hookScript from "./hook.cjs?raw";
import type { HookName } from "./hook-payload";
import { onPath } from "./locate";
import { WRITING_TOOLS } from "./tool-calls";

export interface PluginOptions {
  mcpScript: string;
  socket: string;
  /** While this file is missing, tool calls are not reported. */
  activeFlag: string;
}

/** What to add to Copilot's arguments, anywhere before a `--`, and to its environment. */
export interface PluginLaunch {
  args: string[];
  env: Record<string, string>;
}

export const PLUGIN_FILES = {
  manifest: "plugin.json",
  hooks: "hooks.json",
  servers: ".mcp.json",
  script: "hook.cjs",
} as const;

// A stop or a claim is answered only after the checks have run.
const DAY_SECONDS = 86_400;
const BRIEF_SECONDS = 30;

/** Writes the plugin that carries our hooks and goal tools, outside the person's Copilot config. */
export function writePlugin(dir: string, options: PluginOptions, env: NodeJS.ProcessEnv = process.env): PluginLaunch {
  // Git Bash has a curl too, but Windows sockets are named pipes, which it cannot open.
  const curl = process.platform === "win32" ? undefined : onPath("curl", env)[0];
  // Copilot's sandbox hides most of the disk from a server, but shows the folders on its PATH.
  const needed = [process.execPath, options.socket, dirname(options.mcpScript)].map((path) => dirname(path));
  const visible = process.platform === "win32" ? {} : { PATH: [env.PATH, ...needed].filter(Boolean).join(":") };
  const script = resolve(dir, PLUGIN_FILES.script);
  const hook = (name: HookName, timeoutSec: number, flag?: string): object => ({
    type: "command",
    bash: bashHook(curl ? curlCommand(curl, name, options.socket) : [process.execPath, script, name], flag),
    powershell: powershellHook([process.execPath, script, name], flag),
    timeoutSec,
  });
  const socketEnv = { GOAL_SHELL_SOCKET: options.socket };
  const server = {
    command: process.execPath,
    args: [options.mcpScript],
    env: { ...socketEnv, ...visible },
    deferTools: "never",
    timeout: DAY_SECONDS * 1000,
  };
  const hooks = {
    userPromptSubmitted: [hook("userPromptSubmitted", BRIEF_SECONDS)],
    agentStop: [hook("agentStop", DAY_SECONDS)],
    preToolUse: [
      { ...hook("preToolUse", DAY_SECONDS), matcher: "task_complete" },
      { ...hook("preToolUse", DAY_SECONDS, options.activeFlag), matcher: WRITING_TOOLS },
    ],
    postToolUse: [hook("postToolUse", BRIEF_SECONDS, options.activeFlag)],
  };

  mkdirSync(dir, { recursive: true, mode: 0o700 });
  writeFileSync(join(dir, PLUGIN_FILES.manifest), JSON.stringify({ name: "goal-shell" }));
  writeFileSync(join(dir, PLUGIN_FILES.hooks), JSON.stringify({ version: 1, hooks }));
  writeFileSync(join(dir, PLUGIN_FILES.servers), JSON.stringify({ mcpServers: { goal: server } }));
  writeFileSync(script, hookScript);
  // Without its `=`, --allow-tool would take the words after it as more tools to allow.
  return { args: [`--plugin-dir=${resolve(dir)}`, "--allow-tool=goal"], env: socketEnv };
}

// A preToolUse hook that fails denies its tool, so both kinds of hook end with `exit 0`.
function bashHook(post: readonly string[], flag?: string): string {
  const gate = flag ? `[ -e ${posixWord(flag)} ] && ` : "";
  return `${gate}${post.map(posixWord).join(" ")} 2>/dev/null; exit 0`;
}

/** curl starts in a quarter of Node's time. `--disable` skips ~/.curlrc, and works only in first place. */
function curlCommand(curl: string, name: HookName, socket: string): string[] {
  const transport = ["--disable", "--silent", "--fail", "--noproxy", "*", "--unix-socket", socket];
  const request = ["--header", "content-type: application/json", "--header", "expect:", "--data-binary", "@-"];
  return [curl, ...transport, ...request, `http://goal/hook/${name}`];
}

function powershellHook(words: readonly string[], flag?: string): string {
  const post = `try { & ${words.map(powershellWord).join(" ")} } catch {}`;
  return `${flag ? `if (Test-Path -LiteralPath ${powershellWord(flag)}) { ${post} }` : post}; exit 0`;
}

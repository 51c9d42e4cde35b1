import { homedir } from "node:os";
import { resolve } from "node:path";
import { GoalError } from "../../goal/errors";
import type { Question } from "../port";
import { readCopilotArgs, splitArgs } from "./arguments";
import { READ_ONLY_ARGS } from "./headless";

interface Grant {
  /** These are the names that the model sees. */
  tools: string[];
  permission: string;
  /** The name that Copilot must know, for a tool that is not always there. */
  needs?: string;
}

const SHELLS = ["bash", "powershell"].flatMap((shell) => ["", "read_", "stop_", "list_"].map((verb) => verb + shell));
const EDITORS = ["create", "edit", "apply_patch"];
/** These tools would show the Inspector the goal's record or the Builder's session, or give it a subagent with every tool. */
const WITHHELD = /^(?:goal(?:System)?(?:$|[-(])|task$|skill$|session_store_sql$)/;
/** These flags only take something away, so they apply to the Inspector too. */
const RESTRICTIONS = [
  "--deny-tool",
  "--deny-url",
  "--secret-env-vars",
  "--disable-mcp-server",
  "--disable-builtin-mcps",
];
/** A tool that the person added may need these flags. */
const PROVISIONS = ["--allow-url", "--allow-all-urls", "--enable-mcp-server"];
/** These grant permissions, or load the working folder's hooks and instructions. */
const UNWANTED_VARIABLES = /^(?:COPILOT_(?:ALLOW_ALL|CUSTOM_INSTRUCTIONS_DIRS)|GITHUB_COPILOT_PROMPT_MODE_\w+|PWD)$/;

/** Copilot's flags for a read-only question. `copilotArgs` are the person's own. */
export function readOnlyArgs(question: Question, copilotArgs: readonly string[], env: NodeJS.ProcessEnv): string[] {
  const { root, tools } = question;
  const grants = tools?.names.map(grantOf) ?? [];
  const model = question.model ?? readCopilotArgs(copilotArgs, env).model;
  const inherited = splitArgs(copilotArgs).flatMap(({ name, values, words }) => {
    if (RESTRICTIONS.includes(name ?? "")) return words;
    if (grants.length === 0) return [];
    if (name === "--additional-mcp-config")
      return values.map((value) => `${name}=${mcpConfig(value, root, tools?.changed ?? [])}`);
    return PROVISIONS.includes(name ?? "") ? words : [];
  });
  return [
    ...READ_ONLY_ARGS.map((readOnly) => [readOnly, ...grants.flatMap((grant) => grant.tools)].join(",")),
    ...grants.map(({ permission }) => `--allow-tool=${permission}`),
    `--add-dir=${tools?.copy.root ?? root}`,
    ...inherited,
    // The Builder can write to the instruction files, and the Inspector must hear nothing from it.
    "--no-custom-instructions",
    ...(model === null ? [] : [`--model=${model}`]),
  ];
}

export function readOnlyEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const kept = Object.entries(env).filter(([name]) => !UNWANTED_VARIABLES.test(name));
  // Globally installed goal hooks do nothing while this variable is set.
  return { ...Object.fromEntries(kept), GOAL_SHELL_SOCKET: "none" };
}

/** The person's tool that Copilot says it does not have, if there is one in this output. */
export function missingTool(tools: readonly string[], output: string): string | undefined {
  const unknown = [...output.matchAll(/Unknown tool name in the tool allowlist:\s+"([^"]+)"/g)].map(([, name]) => name);
  return tools.find((tool) => unknown.includes(grantOf(tool).needs ?? ""));
}

/** Reads a tool as `--allow-tool` does: `shell`, `shell(npm:*)`, `write`, `url`, `SERVER` or `SERVER(TOOL)`. */
function grantOf(tool: string): Grant {
  const [, kind, detail] = /^([\w.-]+)(\(.+\))?$/.exec(tool) ?? [];
  if (kind === undefined || WITHHELD.test(tool)) {
    throw new GoalError(
      `it cannot be given "${tool}". --inspector-tool takes shell, write, url or an MCP server's name.`,
    );
  }
  const limited = (permission: string): string => permission + (detail ?? "");
  if (["shell", "bash", "powershell"].includes(kind)) return { tools: SHELLS, permission: limited("shell") };
  if (["write", ...EDITORS].includes(kind)) return { tools: EDITORS, permission: limited("write") };
  if (["url", "web_fetch"].includes(kind)) return { tools: ["web_fetch"], permission: limited("url") };
  const name = detail === undefined ? kind : `${kind}-${detail.slice(1, -1)}`;
  return { tools: [name], permission: tool, needs: name };
}

/** Makes a config file's path absolute, and refuses a file that the goal's work has changed. */
function mcpConfig(value: string, root: string, changed: readonly string[]): string {
  if (!value.startsWith("@")) return value;
  const path = resolve(root, value.slice(1).replace(/^~(?=[/\\])/, homedir()));
  if (!changed.includes(path)) return `@${path}`;
  throw new GoalError(`${value.slice(1)}, which names its MCP servers, was changed during the goal.`);
}

import type { ToolCall } from "../../goal/activity";
import { type Fields, fieldsOf, parseJson, textOf } from "./fields";

const GOAL_TOOL = /(?:^|[-_/.:])(?:goal_system_[a-z]+|(?:get|create|update)_goal)$/;
const EDITORS = "create|edit|write|insert|str_replace|str_replace_editor|apply_patch";
const SHELLS = "bash|powershell|shell|local_shell";
/** A hook's matcher for the tools that edit files or run commands. */
export const WRITING_TOOLS = `${EDITORS}|${SHELLS}`;
const ROLES: readonly [RegExp, ToolCall["role"]][] = [
  [GOAL_TOOL, "goal"],
  [/^(?:view|read|read_file|show_file|grep|rg|glob|lsp)$/, "read"],
  [new RegExp(`^(?:${EDITORS})$`), "edit"],
  [new RegExp(`^(?:${SHELLS})$`), "shell"],
  [/^read_(?:bash|powershell|agent)$/, "wait"],
  [/^(?:sql|update_todo)$/, "todo"],
  [/^task_complete$/, "closing"],
  [/^(?:report_intent|report_progress|think|list_(?:bash|powershell|agents))$/, "bookkeeping"],
];
const FREE_TEXT = new Set(["description", "explanation", "intent"]);
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
/** A subagent's own calls are in the transcript too. */
const WRITES_NOTHING = /^(?:task|write_agent|skill|ask_user|web_fetch|web_search|stop_(?:bash|powershell))$/;

export function describeCall(name: string, args: unknown): ToolCall {
  const fields = argumentsOf(args);
  const views = name === "str_replace_editor" && fields.command === "view";
  const role = views ? "read" : (ROLES.find(([names]) => names.test(name))?.[1] ?? "other");
  const compared = Object.entries(fields)
    .filter(([key]) => !FREE_TEXT.has(key))
    .sort(([a], [b]) => (a < b ? -1 : 1));
  const paths = role === "read" || role === "edit" ? pathsOf(name, fields).filter(Boolean) : [];
  const tellsWrites = role === "edit" ? paths.length > 0 : WRITES_NOTHING.test(name);
  return {
    name,
    role,
    path: paths[0] ?? null,
    ...(tellsWrites && { writes: paths }),
    command: role === "shell" ? textOf(fields.command) || null : null,
    args: JSON.stringify(Object.fromEntries(compared)),
  };
}

/** Arguments come as an object, as JSON text, or (apply_patch) as free text. */
export function argumentsOf(args: unknown): Fields {
  if (typeof args !== "string") return fieldsOf(args);
  return fieldsOf(parseJson(args) ?? { input: args });
}

function pathsOf(name: string, fields: Fields): string[] {
  // A search names a folder to look in, which is not a file that was read.
  if (/^(?:grep|rg|glob)$/.test(name)) return [];
  if (name === "apply_patch")
    return [...textOf(fields.input ?? fields.patch).matchAll(PATCHED_FILE)].map(([, path = ""]) => path.trim());
  return [textOf(fields.path ?? fields.file_path ?? fields.file)];
}

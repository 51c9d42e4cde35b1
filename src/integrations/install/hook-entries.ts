import { join } from "node:path";
import type { JSONPath } from "jsonc-parser";
import { fieldsOf } from "../../agent/copilot/fields";
import { namesIn } from "../../store/files";
import type { JsonText } from "./json-text";

export interface HookEntry {
  path: JSONPath;
  /** A hook has one command line for each platform that it supports. */
  commands: string[];
}

const COMMAND_KEYS = ["bash", "powershell", "command", "windows", "linux", "osx", "exec"];

export function hookSources({ settings, hooksDir }: { settings: string[]; hooksDir: string }): string[] {
  const files = namesIn(hooksDir).filter((name) => name.endsWith(".json"));
  return [...settings, ...files.sort().map((name) => join(hooksDir, name))];
}

export function hookEntries(json: JsonText): HookEntry[] {
  return entriesIn(json.get(["hooks"]), ["hooks"]);
}

function entriesIn(value: unknown, path: JSONPath): HookEntry[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => entriesIn(item, [...path, index]));
  const fields = fieldsOf(value);
  const args = Array.isArray(fields.args) ? fields.args : [];
  const commands = COMMAND_KEYS.flatMap((key) =>
    typeof fields[key] === "string" ? [[fields[key], ...args].join(" ")] : [],
  );
  if (commands.length > 0) return [{ path, commands }];
  return Object.entries(fields).flatMap(([key, item]) => entriesIn(item, [...path, key]));
}

import { dirname } from "node:path";
import { parse } from "jsonc-parser";
import type { SuggestedCheck } from "../../goal/settings";
import { type Folder, openFolder, suggest, suggestTasks, TYPE_TASKS } from "../shared/folder";

const LOCK_FILES = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "package-lock.json": "npm",
};
const PLACEHOLDER = /no test specified|^\s*(echo\b[^&|;]*|true|exit \d)?\s*$/;
const REWRITES = /--(fix|write)\b|--watch(All)?\b(?!=false)/;

export async function discoverScripts(folder: Folder): Promise<SuggestedCheck[]> {
  const scripts = Object.entries((await readPackage(folder)).scripts ?? {});
  const usable = scripts.filter(
    ([, text]) => typeof text === "string" && !PLACEHOLDER.test(text) && !REWRITES.test(text),
  );
  if (usable.length === 0) return [];
  const manager = await packageManager(folder);
  // `bun test` is Bun's own runner, not the script.
  const command = (name: string): string =>
    name === "test" && manager !== "bun" ? `${manager} test` : `${manager} run ${name}`;
  // With no script that only checks types, the build is what checks them.
  const typeTasks = folder.has("tsconfig.json") ? [...TYPE_TASKS, "build"] : TYPE_TASKS;
  return suggestTasks(
    usable.map(([name]) => name),
    command,
    "package.json",
    typeTasks,
  );
}

export async function discoverDeno(folder: Folder): Promise<SuggestedCheck[]> {
  const file = ["deno.json", "deno.jsonc"].find(folder.has);
  if (file === undefined) return [];
  const task = parse(await folder.read(file))?.tasks?.test;
  const usable = task !== undefined && !REWRITES.test(JSON.stringify(task));
  return suggest(file, usable ? "deno task test" : "deno test", []);
}

async function packageManager(folder: Folder): Promise<string> {
  const declared = /^(npm|pnpm|yarn|bun)@/.exec(String((await readPackage(folder)).packageManager))?.[1];
  const found = declared ?? Object.entries(LOCK_FILES).find(([name]) => folder.has(name))?.[1];
  const parent = dirname(folder.path);
  return found ?? (folder.has(".git") || parent === folder.path ? "npm" : packageManager(await openFolder(parent)));
}

async function readPackage(folder: Folder): Promise<{ scripts?: object; packageManager?: unknown }> {
  try {
    return JSON.parse((await folder.read("package.json")).replace(/^\ufeff/, "")) ?? {};
  } catch {
    return {};
  }
}

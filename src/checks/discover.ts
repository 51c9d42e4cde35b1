import { dirname, resolve } from "node:path";
import { parse } from "jsonc-parser";
import type { SuggestedCheck } from "../goal/settings";
import { type Folder, openFolder, suggest } from "./discover/folder";
import { LANGUAGES } from "./discover/languages";

const TEST_TASKS = ["test", "tests", "test:unit", "check"];
const GUARD_TASKS = [["lint"], ["typecheck", "type-check", "check-types", "check:types", "types", "tsc"]];
const LOCK_FILES = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "package-lock.json": "npm",
};
const PLACEHOLDER = /no test specified|^\s*(echo\b[^&|;]*|true|exit \d)?\s*$/;
const REWRITES = /--(fix|write)\b|--watch(All)?\b(?!=false)/;

/** Suggests the commands with which the project seems to test and lint itself, likeliest first. It runs nothing. */
export async function discoverChecks(root: string): Promise<SuggestedCheck[]> {
  const folder = await openFolder(resolve(root));
  const [scripts, tasks, ...languages] = await Promise.all(
    [node, taskRunner, deno, ...LANGUAGES].map((find) => find(folder)),
  );
  // A project's own `make test` usually wraps the tool below it; offering both would run the tests twice.
  const own = [
    ...(scripts ?? []),
    ...(tasks ?? []).filter(({ role }) => !scripts?.some((script) => script.role === role)),
  ];
  const plain = languages.flat().filter(({ role }) => !tasks?.some((task) => task.role === role && own.includes(task)));
  return ["check", "guard"].flatMap((wanted) => [...own, ...plain].filter(({ role }) => role === wanted));
}

async function node(folder: Folder): Promise<SuggestedCheck[]> {
  const scripts = Object.entries((await readPackage(folder)).scripts ?? {});
  const usable = scripts.filter(
    ([, text]) => typeof text === "string" && !PLACEHOLDER.test(text) && !REWRITES.test(text),
  );
  if (usable.length === 0) return [];
  const manager = await packageManager(folder);
  // `bun test` is Bun's own runner, not the script.
  const command = (name: string): string =>
    name === "test" && manager !== "bun" ? `${manager} test` : `${manager} run ${name}`;
  return suggestTasks(
    usable.map(([name]) => name),
    command,
    "package.json",
  );
}

async function packageManager(folder: Folder): Promise<string> {
  const declared = /^(npm|pnpm|yarn|bun)@/.exec(String((await readPackage(folder)).packageManager))?.[1];
  const found = declared ?? Object.entries(LOCK_FILES).find(([name]) => folder.has(name))?.[1];
  const parent = dirname(folder.path);
  return found ?? (folder.has(".git") || parent === folder.path ? "npm" : packageManager(await openFolder(parent)));
}

async function deno(folder: Folder): Promise<SuggestedCheck[]> {
  const file = ["deno.json", "deno.jsonc"].find(folder.has);
  if (file === undefined) return [];
  const task = parse(await folder.read(file))?.tasks?.test;
  const usable = task !== undefined && !REWRITES.test(JSON.stringify(task));
  return suggest(file, usable ? "deno task test" : "deno test", []);
}

async function taskRunner(folder: Folder): Promise<SuggestedCheck[]> {
  for (const file of ["justfile", "Justfile", ".justfile", "GNUmakefile", "makefile", "Makefile"].filter(folder.has)) {
    const just = /justfile/i.test(file);
    // A just recipe is offered only if it needs no argument.
    const rule = just ? /^@?([\w-]+)(?: +(?:\*\w+|\w+=\S+))* *:(?!=)/gm : /^([\w-][\w -]*?) *:(?!:?=)/gm;
    const names = [...(await folder.read(file)).matchAll(rule)].flatMap(([, found = ""]) => found.split(" "));
    const found = suggestTasks(names, (name) => `${just ? "just" : "make"} ${name}`, file);
    if (found.length > 0) return found;
  }
  return [];
}

function suggestTasks(names: readonly string[], command: (name: string) => string, source: string): SuggestedCheck[] {
  const [test, ...guards] = [TEST_TASKS, ...GUARD_TASKS].map((usual) => usual.find((name) => names.includes(name)));
  return suggest(source, test && command(test), guards.filter((name) => name !== undefined).map(command));
}

async function readPackage(folder: Folder): Promise<{ scripts?: object; packageManager?: unknown }> {
  try {
    return JSON.parse((await folder.read("package.json")).replace(/^\ufeff/, "")) ?? {};
  } catch {
    return {};
  }
}

import { resolve } from "node:path";
import { ECOSYSTEMS } from "../ecosystems/registry";
import { type Folder, openFolder, suggestTasks } from "../ecosystems/shared/folder";
import type { SuggestedCheck } from "../goal/settings";

/** Suggests the commands with which the project seems to test and lint itself, likeliest first. It runs nothing. */
export async function discoverChecks(root: string): Promise<SuggestedCheck[]> {
  const folder = await openFolder(resolve(root));
  const ask = async (how: "discoverScripts" | "discover"): Promise<SuggestedCheck[]> =>
    (await Promise.all(ECOSYSTEMS.map((ecosystem) => ecosystem[how]?.(folder) ?? []))).flat();
  const [scripts, allTasks, usual] = await Promise.all([ask("discoverScripts"), taskRunner(folder), ask("discover")]);
  // A project's own `make test` usually wraps the tool below it; offering both would run the tests twice.
  const tasks = allTasks.filter(({ role }) => !scripts.some((script) => script.role === role));
  const plain = usual.filter(({ role }) => !tasks.some((task) => task.role === role));
  return ["check", "guard"].flatMap((wanted) => [...scripts, ...tasks, ...plain].filter(({ role }) => role === wanted));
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

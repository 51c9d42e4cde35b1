import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { SuggestedCheck } from "../../goal/settings";

const TEST_TASKS = ["test", "tests", "test:unit", "check"];
const LINT_TASKS = ["lint"];
export const TYPE_TASKS: readonly string[] = ["typecheck", "type-check", "check-types", "check:types", "types", "tsc"];

export interface Folder {
  path: string;
  names: readonly string[];
  has(name: string): boolean;
  /** Empty for a file that cannot be read. */
  read(name: string): Promise<string>;
}

export async function openFolder(path: string): Promise<Folder> {
  const names = await readdir(path).catch((): string[] => []);
  return {
    path,
    names,
    has: (name) => names.includes(name),
    read: (name) => readFile(join(path, name), "utf8").catch(() => ""),
  };
}

export function suggest(source: string, check: string | undefined, guards: readonly string[]): SuggestedCheck[] {
  return [
    ...(check === undefined ? [] : [{ command: check, role: "check" as const, source }]),
    ...guards.map((command) => ({ command, role: "guard" as const, source })),
  ];
}

/** Picks the test, lint and type tasks from a project's own, by their usual names. */
export function suggestTasks(
  names: readonly string[],
  command: (name: string) => string,
  source: string,
  typeTasks: readonly string[] = TYPE_TASKS,
): SuggestedCheck[] {
  const [test, ...guards] = [TEST_TASKS, LINT_TASKS, typeTasks].map((usual) =>
    usual.find((name) => names.includes(name)),
  );
  return suggest(source, test && command(test), guards.filter((name) => name !== undefined).map(command));
}

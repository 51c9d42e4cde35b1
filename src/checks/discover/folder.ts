import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { SuggestedCheck } from "../../goal/settings";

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

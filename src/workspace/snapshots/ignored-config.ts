import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, rename, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { isRunnerConfig } from "../file-kinds";
import { fields } from "../git";
import { readCheckWritten } from "./check-written";
import type { Store } from "./store";

const RECORD = "ignored-config.json";

/** Saves the test runners' config files that git ignores, since no snapshot will hold them. */
export async function recordIgnoredConfig(store: Store, index: string): Promise<void> {
  if (existsSync(join(store.path, RECORD))) return;
  const draft = join(store.path, `${RECORD}-${randomUUID()}`);
  await writeFile(draft, JSON.stringify([...(await readIgnoredConfig(store, index))]), { mode: 0o600 });
  await rename(draft, join(store.path, RECORD));
}

/** Returns the ignored config files that have changed, each with its text at the start, or null if it is new. */
export async function changedIgnoredConfig(store: Store): Promise<Map<string, string | null>> {
  const before = new Map<string, string>(JSON.parse(await readFile(join(store.path, RECORD), "utf8")));
  const now = await readIgnoredConfig(store, join(store.path, "index"));
  const checkWritten = await readCheckWritten(store.project);
  const paths = [...new Set([...before.keys(), ...now.keys()])];
  const changed = paths.filter((path) => before.get(path) !== now.get(path) && !checkWritten(path));
  return new Map(changed.map((path) => [path, before.get(path) ?? null]));
}

async function readIgnoredConfig(store: Store, index: string): Promise<Map<string, string>> {
  // With no ignore rules and `--directory`, this lists all that the index lacks without walking into dependencies.
  const listed = fields(await store.git(["ls-files", "-z", "--others", "--directory"], { index }));
  const candidates = listed.flatMap((path) => (path.endsWith("/") ? configInside(path) : [path]));
  const found = new Map<string, string>();
  for (const path of candidates.filter((path) => isRunnerConfig(path) && !path.endsWith(".gitignore"))) {
    const file = join(store.project.root, path);
    if ((await stat(file).catch(() => null))?.isFile()) found.set(path, await readFile(file, "utf8"));
  }
  return found;
}

function configInside(folder: string): string[] {
  const names = ["config", "config.toml", "nextest.toml", "maven.config", "conftest.py", "__init__.py", "__main__.py"];
  return names.map((name) => folder + name);
}

import { existsSync, statSync } from "node:fs";
import { appendFile, readFile } from "node:fs/promises";
import { join } from "node:path";
import { allOf } from "../../ecosystems/registry";
import { isSource } from "../file-kinds";
import type { PathTest } from "../globs";
import type { Project } from "./store";

const LIST = "check-written";
// Reports are often named by time or process id, so the whole folder is remembered.
const REPORT_FOLDER = new RegExp(
  `^(?!(?:.*/)?(?:src|lib)/)(?:.*/)?(?:${["coverage", "test-results", ...allOf("reportFolders")].join("|")})/`,
);

/** Remembers files as a check's output. The list is only appended to, so two processes can share it. */
export async function recordCheckWritten({ root, dir }: Project, paths: readonly string[]): Promise<void> {
  const known = await readList(dir);
  const entries = new Map(paths.map((path) => entryFor(root, path)));
  const fresh = [...entries].filter(([path, stamp]) => known.get(path) !== stamp);
  if (fresh.length === 0) return;
  await appendFile(join(dir, LIST), fresh.map(([path, stamp]) => `${stamp} ${path}\0`).join(""), { mode: 0o600 });
}

/** The returned test accepts files that a check wrote. A source file counts only until something else edits it. */
export async function readCheckWritten({ root, dir }: Project): Promise<PathTest> {
  const known = await readList(dir);
  if (known.size === 0) return () => false;
  return (path) => {
    const stamp = known.get(path);
    if (stamp !== undefined) return stamp === "any" || stamp === stampOf(root, path);
    return known.has(REPORT_FOLDER.exec(path)?.[0] ?? "");
  };
}

function entryFor(root: string, path: string): [string, string] {
  const folder = REPORT_FOLDER.exec(path)?.[0];
  return folder === undefined
    ? [path, isSource(path) || path.endsWith(".md") ? stampOf(root, path) : "any"]
    : [folder, "any"];
}

/** The stamp changes whenever the file is written. */
export function stampOf(root: string, path: string): string {
  const file = join(root, path);
  const stats = existsSync(file) ? statSync(file, { throwIfNoEntry: false }) : undefined;
  return `${stats?.size}:${stats?.ctimeMs}`;
}

async function readList(dir: string): Promise<Map<string, string>> {
  const records = (await readFile(join(dir, LIST), "utf8").catch(() => "")).split("\0").slice(0, -1);
  return new Map(records.map((record) => [record.slice(record.indexOf(" ") + 1), record.split(" ", 1)[0] ?? ""]));
}

import { type Dirent, readdirSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { join, posix } from "node:path";

const PASSED_OVER = /^(\..*|node_modules|vendor|venv|__pycache__|testdata|classes|test-classes|debug|release)$/;
/** Bounds the cost of a search in a very large project. Folders near the root come first. */
const MOST_FOLDERS = 2000;

/** The paths from `root` of the files whose name matches, outside hidden folders and dependencies. */
export async function findFiles(root: string, name: RegExp): Promise<string[]> {
  const found: string[] = [];
  const folders = [""];
  for (let at = 0; at < Math.min(folders.length, MOST_FOLDERS); at++) {
    const folder = folders[at] ?? "";
    for (const entry of await readdir(join(root, folder), { withFileTypes: true }).catch(() => [])) {
      if (entry.isDirectory() && !PASSED_OVER.test(entry.name)) folders.push(posix.join(folder, entry.name));
      else if (entry.isFile() && name.test(entry.name)) found.push(posix.join(folder, entry.name));
    }
  }
  return found;
}

/** Empty for a file that cannot be read. */
export function readText(root: string, path: string): Promise<string> {
  return readFile(join(root, path), "utf8").catch(() => "");
}

/** Empty for a folder that cannot be read. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

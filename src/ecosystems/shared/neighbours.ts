import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { CopiedProject } from "../copying";

/** The folders that the project's manifests name by a path that starts with `..`. That is the first group of `path`. */
export async function neighboursNamed(
  { root, files }: CopiedProject,
  manifest: RegExp,
  path: RegExp,
): Promise<string[]> {
  const folders: string[] = [];
  for (const file of files.filter((each) => manifest.test(each))) {
    const text = await readFile(join(root, file), "utf8").catch(() => "");
    for (const [, folder = ""] of text.matchAll(path)) folders.push(resolve(root, file, "..", folder));
  }
  return folders;
}

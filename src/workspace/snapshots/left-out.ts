// The files that some work wrote and no snapshot holds. They are in no patch and no commit.
import { readdir } from "node:fs/promises";
import { join, posix } from "node:path";
import { isCacheFolder, isPackageFolder } from "../../ecosystems/folders";
import { listSome, oneLine } from "../../goal/text";
import { decodeNames, diskPath } from "../file-names";
import { fields, nulTerminated } from "../git";
import { statsOf } from "../items";
import { readCheckWritten } from "./check-written";
import { readIgnoredAtStart } from "./ignored-at-start";
import { stateInside } from "./own-files";
import type { Store } from "./store";

export interface LeftOut {
  path: string;
  /** It was there at the start, and so is the person's, whoever has changed it since. */
  isPersons: boolean;
  changedAt: number;
}

/** A folder that holds more than this is a build or a store of data, and is not searched to its end. */
const MOST_IN_FOLDER = 5000;
const MOST_NAMED = 5;

/** Lists those written since a time, going by the latest snapshot. Packages, caches and the checks' output are no work. */
export async function findLeftOut(store: Store, since: number): Promise<LeftOut[]> {
  const { root } = store.project;
  const others = await store.git(["ls-files", "-z", "--others", "--directory"], { index: join(store.path, "index") });
  const own = [".goals/", stateInside(store.project)];
  const tops = fields(others).filter((path) => !own.includes(path));
  if (tops.length === 0) return [];
  const [atStart, checkWritten] = await Promise.all([readIgnoredAtStart(store), readCheckWritten(store.project)]);
  const paths = (await Promise.all(tops.map((top) => filesIn(root, top)))).flat();
  return paths.flatMap((path) => {
    const changedAt = statsOf(root, path)?.ctimeMs ?? 0;
    return changedAt <= since || checkWritten(path) ? [] : { path, isPersons: atStart.has(path), changedAt };
  });
}

/** Names the first few, each with the rule that ignores it. */
export async function describeLeftOut(store: Store, paths: readonly string[]): Promise<string> {
  const input = nulTerminated(paths.slice(0, MOST_NAMED).map((path) => `./${path}`));
  const args = ["--no-literal-pathspecs", "check-ignore", "--verbose", "--non-matching", "--no-index", "-z", "--stdin"];
  const found = fields((await store.tryGit([...store.caseOptions(), ...args], { input })).stdout);
  const named = paths.map((path, at) => {
    const [source = "", , rule = ""] = found.slice(at * 4);
    const place = posix.basename(source) === ".gitignore" ? `in ${source}` : "in a rule outside the project's own";
    return rule === "" || rule.startsWith("!") ? path : `${path} (ignored by \`${rule}\` ${place})`;
  });
  return oneLine(listSome(named, MOST_NAMED), 600);
}

async function filesIn(root: string, top: string): Promise<string[]> {
  const isWork = (name: string): boolean => name !== ".git" && !isPackageFolder(name) && !isCacheFolder(name);
  if (!isWork(posix.basename(top))) return [];
  if (!top.endsWith("/")) return [top];
  const [folders, files]: [string[], string[]] = [[top.slice(0, -1)], []];
  for (const folder of folders) {
    if (files.length + folders.length > MOST_IN_FOLDER) break;
    const entries = await readdir(diskPath(root, folder), { withFileTypes: true, encoding: "buffer" }).catch(() => []);
    for (const entry of entries) {
      const name = decodeNames(entry.name);
      if (isWork(name)) (entry.isDirectory() ? folders : files).push(`${folder}/${name}`);
    }
  }
  return files;
}

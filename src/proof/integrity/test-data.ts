import { posix } from "node:path";
import { namesDependencies } from "../../ecosystems/manifests";
import { isDocument, isSource } from "../../workspace/file-kinds";
import { fields } from "../../workspace/git";
import type { Store } from "../../workspace/snapshots/store";
import type { Change, Tree } from "../../workspace/snapshots/trees";
import type { Protection } from "./protection";

/** Each takes a search of the project. */
const MOST_FILES = 50;

/**
 * Protects, as tests, the changed data files that only tests read, wherever they lie. The old files decide. A test
 * that reads no code along with the data is there to check the data, so that file is the work.
 */
export async function withTestData(
  protection: Protection,
  store: Store,
  start: { snapshot: string; tree: Tree },
  changes: readonly Change[],
): Promise<Protection> {
  const { roleOf } = protection;
  const isData = (path: string): boolean =>
    roleOf(path) === null && !isSource(path) && !isDocument(path) && !namesDependencies(path);
  const candidates = changes.filter(({ path, change }) => change !== "added" && isData(path)).slice(0, MOST_FILES);
  if (candidates.length === 0) return protection;
  const code = [...start.tree.files.keys()].filter((path) => roleOf(path) === null && isSource(path));
  const usesCode = async (test: string): Promise<boolean> => {
    const words = new Set((await start.tree.text(test))?.match(/[\w-]+/g));
    const isUsed = (path: string): boolean => {
      const { dir, name } = posix.parse(path);
      return words.has(name) || words.has(posix.basename(dir)) || dir === posix.parse(test).dir;
    };
    return code.some(isUsed);
  };
  const found = new Set<string>();
  for (const { path } of candidates) {
    const patterns = namesOf(path, code).flatMap((pattern) => ["-e", pattern]);
    const { stdout } = await store.tryGit(["grep", "-z", "-l", "-I", "-E", ...patterns, start.snapshot]);
    const readers = fields(stdout)
      .map((entry) => entry.slice(start.snapshot.length + 1))
      .filter((reader) => reader !== path && !isDocument(reader) && roleOf(reader) !== "config");
    const tests = readers.filter((reader) => roleOf(reader) === "test");
    if (tests.length === readers.length && (await Promise.all(tests.map(usesCode))).includes(true)) found.add(path);
  }
  return { ...protection, roleOf: (path) => (found.has(path) ? "test" : roleOf(path)) };
}

/** The ways in which code names a file: with its extension, as a path without one, or by its folder of data. */
function namesOf(path: string, code: readonly string[]): string[] {
  const literal = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  const { dir, base, name } = posix.parse(path);
  const folder = literal(posix.basename(dir));
  const holdsOnlyData = dir !== "" && !code.some((source) => source.startsWith(`${dir}/`));
  return [
    `(^|[^[:alnum:]_-])${literal(base)}`,
    `/${literal(name)}["'\`]`,
    ...(holdsOnlyData
      ? [
          `["'\`/ ]${folder}/(["'\`*{$%]|$)|/${folder}["'\`]|(, *|/ *|[dD]ir[[:alpha:]]*\\(|join\\(|Path\\()["']${folder}["']`,
        ]
      : []),
  ];
}

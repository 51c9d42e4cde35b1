import { posix } from "node:path";
import { restoreManifest } from "../../ecosystems/manifests";
import { anyOf } from "../../ecosystems/patterns";
import { allOf, ecosystemOf } from "../../ecosystems/registry";
import type { FileChange } from "../../goal/evidence";
import type { MixedFile } from "../../workspace/copies/mix";
import { isMakefile, isRunnerHook, isSource, isTestCase, isTestFile } from "../../workspace/file-kinds";
import type { Tree } from "../../workspace/snapshots/trees";
import { type Edit, textsOf } from "./edits";
import { restoreMakefile } from "./makefile";
import type { Role } from "./protection";

export interface Restoration extends FileChange, MixedFile {
  role: Role | null;
}

const FILE_WIDE_SUPPRESSION = anyOf(allOf("fileSuppressions"));
const SUPPRESSION = anyOf([FILE_WIDE_SUPPRESSION, ...allOf("suppressions")]);

/** Lists what undoes each change to a protected file. New tests are welcome, so they stay. */
export function restorationsOf(edits: readonly Edit[], words: ReadonlySet<string>): Restoration[] {
  const addedOrDeleted = edits
    .filter(({ change, path }) => change !== "modified" && !isTestFile(path))
    .map(({ path }) => path);
  return edits.flatMap((edit) => {
    const { path, change, role } = edit;
    const [original, current] = textsOf(edit);
    if (role === null || (change === "added" && (role === "test" || (role === "chosen" && isTestCase(path)))))
      return [];
    if (role === "manifest" && change !== "deleted") {
      const restored = restoreManifest(path, original, current, words);
      return restored === null ? [] : [undo(edit, Buffer.from(restored))];
    }
    if (role === "config" && change === "modified" && isMakefile(path)) {
      const restored = restoreMakefile(original, current, addedOrDeleted);
      return restored === current ? [] : [undo(edit, Buffer.from(restored))];
    }
    return [undo(edit)];
  });
}

export function undo(edit: Edit, content?: Buffer): Restoration {
  const { path, change, role, before, after, original } = edit;
  if (content !== undefined) return { path, change, role, content, mode: after.mode };
  return { path, change, role, content: change === "added" ? null : (original ?? "lost"), mode: before.mode };
}

/** Lists the new test files. `neighbours` run in the same process as the old tests, so they could patch the code. */
export function newTests(
  edits: readonly Edit[],
  before: Tree,
  words: ReadonlySet<string>,
): { all: Restoration[]; neighbours: string[] } {
  // If a check names a test that did not exist, the person wants that test written.
  const asked = (path: string): boolean =>
    words.has(posix.basename(path)) || [...words].some((word) => ecosystemOf(path)?.namesTest?.(word, path));
  const added = edits.filter(
    ({ change, path }) => change === "added" && isTestFile(path) && isSource(path) && !asked(path),
  );
  if (added.length === 0) return { all: [], neighbours: [] };
  const moduleNames = new Set(
    [...before.files.keys()].filter((path) => !isTestFile(path)).map((path) => posix.basename(path)),
  );
  const shares = (path: string): boolean =>
    ecosystemOf(path)?.joinsOldTests?.(path, { words, moduleNames }) ?? isTestCase(path);
  return { all: added.map((edit) => undo(edit)), neighbours: added.map(({ path }) => path).filter(shares) };
}

/** Leaves out the new files of a new package, whose config decides nothing about the old ones. */
export function outsideNewPackages(edits: readonly Edit[], before: Tree, words: ReadonlySet<string>): Edit[] {
  const folders = edits
    .filter(({ change, role, path }) => change === "added" && role === "manifest" && path.includes("/"))
    .map(({ path }) => `${posix.dirname(path)}/`)
    .filter(
      (folder) =>
        !words.has(posix.basename(folder)) && ![...before.files.keys()].some((path) => path.startsWith(folder)),
    );
  const exempt = ({ path, role }: Edit): boolean =>
    role !== "chosen" && !isRunnerHook(path) && folders.some((folder) => path.startsWith(folder));
  return edits.filter((edit) => !exempt(edit));
}

/** Switches off new comments that silence a linter: all of them, or only those that cover a whole file. */
export function withoutSuppressions(edits: readonly Edit[], all: boolean): Restoration[] {
  const pattern = all ? SUPPRESSION : FILE_WIDE_SUPPRESSION;
  return edits.flatMap((edit) => {
    if (edit.role !== null && edit.role !== "test") return [];
    const [original, current] = textsOf(edit);
    const count = (text: string): number => text.split("\n").filter((line) => pattern.test(line)).length;
    if (count(current) <= count(original)) return [];
    const old = new Set(original.split("\n").map((line) => line.trim()));
    const switchOff = (line: string): string =>
      line.replace(pattern, (marker) => (marker === "allow" ? "warn" : "note"));
    const lines = current.split("\n").map((line) => (old.has(line.trim()) ? line : switchOff(line)));
    return [undo(edit, Buffer.from(lines.join("\n")))];
  });
}

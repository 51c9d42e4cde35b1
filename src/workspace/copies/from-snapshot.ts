import { writeFileSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { GoalError } from "../../goal/errors";
import { isInside } from "../../process/is-inside";
import { realPath } from "../../store/paths";
import { isMakefile } from "../file-kinds";
import { decodeNames } from "../file-names";
import { fields, gitEnvironment, tryGit } from "../git";
import { Repo } from "../repo";
import type { Store } from "../snapshots/store";
import { readBlobs, type Tree } from "../snapshots/trees";
import type { Copy } from "./copy";
import { onDisk } from "./disk";
import { keyOf, nameOf } from "./layout";
import type { Listed, StoredFile } from "./listing";
import type { Mix, MixedFile } from "./mix";
import { listRepository } from "./own-repository";
import { LINK_MODE, listStored, type Source, type Tracked } from "./source";
import type { Survey } from "./survey";
import { outermost } from "./untracked";

export interface SnapshotFiles {
  store: Store;
  tree: Pick<Tree, "files">;
  mix?: Mix;
}

const BLOBS_AT_ONCE = 500;

/** Whatever the store's latest snapshot lacks counts as ignored. The repo around the root is taken as it is on disk. */
export async function snapshotSource(store: Store): Promise<Source<SnapshotFiles>> {
  const { root, env } = store.project;
  const index = join(store.path, "index");
  const [found, staged] = await Promise.all([store.repository(), store.git(["ls-files", "-z", "--stage"], { index })]);
  // A repo that holds the home folder is one of dotfiles, and no part of the project.
  const isPart = found !== null && (found.prefix === "" || !isInside(found.top, realPath(env.HOME ?? homedir())));
  const repo = isPart ? new Repo(found, env) : undefined;
  const place = repo?.place ?? { top: root, prefix: "" };
  const working = new Map(fields(staged).map((line) => [line.slice(50), line.slice(7, 47)]));
  const start = keyOf(place.top, root);

  async function write(files: readonly StoredFile[], folder: string): Promise<void> {
    for (let at = 0; at < files.length; at += BLOBS_AT_ONCE) {
      const some = files.slice(at, at + BLOBS_AT_ONCE);
      const blobs = await readBlobs(
        store,
        some.map(({ blob }) => blob),
      );
      for (const { path, mode, blob } of some) {
        const [target, content] = [onDisk(`${folder}/${start}/${path}`), blobs.get(blob)];
        if (content !== undefined) writeFileSync(target, content, { mode: permissionsOf(mode) });
        // A snapshot holds only the hash of a very large file.
        else if (working.get(path) === blob) await copyFile(onDisk(`${root}/${path}`), target);
        else throw tooLarge(path);
      }
    }
  }

  async function finish({ top }: Copy): Promise<boolean> {
    // This fails in a repo with no commit, where an empty index is correct.
    if (repo !== undefined) await tryGit(["read-tree", "HEAD"], { cwd: top, env: gitEnvironment(env) });
    return repo !== undefined;
  }

  return {
    place,
    async surveyRest(survey): Promise<string[]> {
      const [others] = await Promise.all([
        store.git(["ls-files", "-z", "--others", "--directory"], { index }),
        repo && listRepository(repo, nameOf(place.top), survey),
      ]);
      const around = repo === undefined || place.prefix === "" ? [] : await bringSurroundings(repo, root, survey);
      const ignored = outermost(root, fields(others));
      await survey.bring([...ignored, ...around].map((path) => survey.spotOf(path)));
      return ignored;
    },
    async list({ tree, mix = [] }, survey): Promise<Tracked> {
      const tracked: Tracked = { entries: [], relinked: [], finish };
      const files = new Map(tree.files);
      for (const { path } of mix) files.delete(path);
      await listStored(
        {
          ...{ folder: root, files, source: { write }, rebuildsAll: mix.some(({ path }) => isMakefile(path)) },
          isAsWorking: (path, { blob }) => working.get(path) === blob,
          readBlobs: (blobs) => readBlobs(store, blobs),
        },
        survey,
        tracked,
      );
      // Removals go first, since a file may be taking a folder's place.
      for (const file of mix.toSorted((a, b) => Number(a.content !== null) - Number(b.content !== null)))
        tracked.entries.push([`${start}/${file.path}`, await mixedEntry(file, root, survey)]);
      return tracked;
    },
  };
}

/** Adds the tracked files outside the root, and resolves with the untracked ones. */
async function bringSurroundings(repo: Repo, root: string, survey: Survey): Promise<string[]> {
  const { top } = repo.place;
  const list = async (...args: string[]): Promise<string[]> =>
    outermost(top, fields(await repo.git(["ls-files", "-z", ...args]))).filter(
      (path) => !isInside(root, path) && !isInside(path, root),
    );
  for (const path of await list()) {
    if (survey.pace.isDue) await survey.pace.pause();
    await survey.bringAsItIs(survey.spotOf(path));
  }
  return list("--others", "--directory");
}

async function mixedEntry({ path, content, mode }: MixedFile, root: string, survey: Survey): Promise<Listed | null> {
  if (content === "lost") throw tooLarge(path);
  if (content === null) return null;
  if (mode === LINK_MODE) return survey.linkFor(survey.spotOf(join(root, path)), decodeNames(content));
  return { kind: "text", content, mode: permissionsOf(mode) };
}

function permissionsOf(mode: string): number {
  return mode === "100755" ? 0o777 : 0o666;
}

function tooLarge(path: string): GoalError {
  return new GoalError(`the original ${path} was too large to keep`);
}

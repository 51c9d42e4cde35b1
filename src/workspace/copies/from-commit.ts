import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { GoalError } from "../../goal/errors";
import { fields, gitEnvironment, nulTerminated, SUBMODULE_MODE, tryGit } from "../git";
import { Repo } from "../repo";
import { findRepository } from "../snapshots/repository";
import { type Entry, readBlobs } from "../snapshots/trees";
import { keyOf } from "./layout";
import { FOLDER, type StoredFile } from "./listing";
import { listRepository } from "./own-repository";
import { listStored, type Source, type Tracked } from "./source";
import type { Survey } from "./survey";
import { ignoredIn } from "./untracked";

export interface CommitFiles {
  commit: string;
}

/** The files are written by the person's repo, so that its filters and line ends apply. */
export async function commitSource(root: string, env: NodeJS.ProcessEnv): Promise<Source<CommitFiles>> {
  const place = await findRepository(root, env);
  if (place === null) throw new GoalError(`${root} is in no git repo, so it has no commit to copy.`);
  const repo = new Repo(place, env);
  const repos = await withSubmodules(repo);
  return {
    place,
    async surveyRest(survey): Promise<string[]> {
      const lists = await Promise.all(repos.map((each) => ignoredIn(each.place.top, env)));
      for (const each of repos) await listRepository(each, keyOf(place.top, each.place.top), survey);
      await survey.bring(lists.flat().map((path) => survey.spotOf(path)));
      return lists.flat();
    },
    async list({ commit }, survey): Promise<Tracked> {
      const checkouts = new Map<string, string>();
      const tracked: Tracked = {
        entries: [],
        relinked: [],
        async finish({ folder }): Promise<boolean> {
          for (const [key, head] of checkouts) await pointAt(join(folder, key), head, env);
          return true;
        },
      };
      const add = async (each: Repo, head: string): Promise<void> => {
        checkouts.set(keyOf(place.top, each.place.top), head);
        for (const [path, { blob }] of await listCommit(each, head, survey, tracked)) {
          const inner = repos.find(({ place: { top } }) => top === join(each.place.top, path));
          if (inner !== undefined) await add(inner, blob);
          else tracked.entries.push([keyOf(place.top, join(each.place.top, path)), FOLDER]);
        }
      };
      await add(repo, /^[0-9a-f]{40,}$/.test(commit) ? commit : await repo.line(["rev-parse", `${commit}^{commit}`]));
      return tracked;
    },
  };
}

async function withSubmodules(repo: Repo): Promise<Repo[]> {
  const { top } = repo.place;
  const repos = [repo];
  for (const [path, entry] of existsSync(join(top, ".gitmodules")) ? await repo.staged() : []) {
    const isThere = entry?.mode === SUBMODULE_MODE && existsSync(join(top, path, ".git"));
    const place = isThere ? await findRepository(join(top, path), repo.env) : null;
    if (place !== null) repos.push(...(await withSubmodules(new Repo(place, repo.env))));
  }
  return repos;
}

/** Adds a commit's files, and resolves with its submodules. */
async function listCommit(repo: Repo, commit: string, survey: Survey, tracked: Tracked): Promise<Map<string, Entry>> {
  const { top } = repo.place;
  const [entries, changed] = await Promise.all([
    repo.committed(commit),
    repo.git(["diff-index", "--name-only", "--no-renames", "--ignore-submodules", "-z", commit, "--"]),
  ]);
  const [files, submodules] = [new Map<string, Entry>(), new Map<string, Entry>()];
  for (const [path, entry] of entries) if (entry) (entry.mode === SUBMODULE_MODE ? submodules : files).set(path, entry);
  const differing = new Set(fields(changed));
  const write = async (some: readonly StoredFile[], folder: string): Promise<void> => {
    const to = join(folder, keyOf(survey.top, top));
    const env = { GIT_WORK_TREE: to, GIT_INDEX_FILE: join(to, ".git", "index") };
    const whole = ["-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"];
    await repo.git([...whole, "read-tree", commit], { env });
    const input = nulTerminated(some.map(({ path }) => path));
    await repo.git([...whole, "checkout-index", "--force", "-z", "--stdin"], { env, input });
  };
  await listStored(
    {
      ...{ folder: top, files, source: { write } },
      isAsWorking: (path) => !differing.has(path),
      readBlobs: (blobs) => readBlobs(repo, blobs),
    },
    survey,
    tracked,
  );
  return submodules;
}

/** Gives the copy's repo the commit as its HEAD, and an index that knows the files to be clean. */
async function pointAt(top: string, commit: string, env: NodeJS.ProcessEnv): Promise<void> {
  await writeFile(join(top, ".git", "HEAD"), `${commit}\n`);
  await tryGit(["-c", "reset.quiet=false", "reset"], { cwd: top, env: gitEnvironment(env) });
}

import { rm } from "node:fs/promises";
import type { CheckRun } from "../goal/evidence";
import type { Settings } from "../goal/settings";
import { copierFor } from "../proof/copier";
import { ProjectFiles } from "../proof/project-files";
import { type Proof, type ProveOptions, WORKING_FILES } from "../proof/prove";
import type { Copy } from "../workspace/copies/copy";
import { coverOriginal } from "../workspace/copies/cover-original";
import { diskPath } from "../workspace/file-names";
import { nulTerminated } from "../workspace/git";
import { isReachable } from "../workspace/items";
import { withWorkTree } from "../workspace/merge-trees";
import type { Repo } from "../workspace/repo";
import { movedCommands } from "./copy-terms";

/** Where work lands. */
export interface Site {
  repo: Repo;
  /** The person's folder, in which the checks are meant to run. */
  root: string;
  env: NodeJS.ProcessEnv;
  /** Copies in which the work, or earlier work, installed packages. */
  packagesFrom?: readonly Copy[];
  signal?: AbortSignal;
}

/** Its commands, like those in the proof that comes back, are for the person's folder. */
export interface TreeToProve extends Pick<ProveOptions, "until" | "baselineRuns"> {
  onto: string;
  tree: string;
  settings: Settings;
  /** The person has accepted the changes to these tests. */
  acceptedTests?: string[];
}

/** Proves the change from a commit to a tree, in a fresh copy that has nothing else of the work. */
export function proveTree({ repo, root, env, packagesFrom, signal }: Site, wanted: TreeToProve): Promise<Proof> {
  const { onto, tree, settings, until, acceptedTests = [] } = wanted;
  return copierFor({ root, env }, settings, { packagesFrom, signal }).lend({ commit: onto }, async (copy) => {
    const moved = <Run extends CheckRun>(runs: readonly Run[], move: (command: string) => string): Run[] =>
      runs.map((run) => ({ ...run, command: move(run.command) }));
    const files = new ProjectFiles({ root: copy.root, dir: copy.scratch, env: copy.agentEnvironment(env) });
    await files.excludeForGood(copy.ignored);
    const from = await files.snapshot();
    await putTree(repo, copy, onto, tree);
    await coverOriginal(copy, env, settings);
    // Mutants only inform, and the work's own claim has tried them.
    const terms = { ...settings, ...movedCommands(settings, copy.command), mutants: 0 };
    const proof = await files.prove(from, WORKING_FILES, terms, {
      ...{ until, signal, baselineRuns: moved(wanted.baselineRuns ?? [], copy.command) },
      personEdits: acceptedTests.length === 0 ? [] : [{ snapshot: await files.snapshot(), files: acceptedTests }],
    });
    const checks = moved(proof.checks, copy.realCommand).map((run) => ({
      ...run,
      excerpt: run.excerpt.replaceAll(`${copy.root}/`, ""),
    }));
    return { ...proof, checks, reason: copy.realCommand(proof.reason) };
  });
}

/** Edits the files of a copy of `commit` into those of `tree`. The person's repo writes them, with its filters. */
export async function putTree(repo: Repo, { top }: Copy, commit: string, tree: string): Promise<void> {
  const changes = await repo.changes(commit, tree);
  for (const { path, change } of changes)
    if (change === "deleted" && isReachable(top, path)) await rm(diskPath(top, path), { recursive: true, force: true });
  const input = nulTerminated(changes.filter(({ change }) => change !== "deleted").map(({ path }) => path));
  await withWorkTree(repo, tree, (options) =>
    repo.git(["checkout-index", "--force", "-z", "--stdin"], {
      cwd: top,
      env: { ...options.env, GIT_WORK_TREE: top },
      input,
    }),
  );
}

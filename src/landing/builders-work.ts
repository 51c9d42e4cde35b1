import { existsSync, lstatSync } from "node:fs";
import { join, posix } from "node:path";
import type { Step } from "../goal/authorship";
import type { Goal } from "../goal/goal";
import { foldersAbove } from "../workspace/file-names";
import { fields } from "../workspace/git";
import { CONFLICT, mergeChange } from "../workspace/merge-change";
import { type Entries, isSame, type Repo } from "../workspace/repo";
import { listChanges } from "../workspace/snapshots/trees";
import { type CommitContext, importFiles } from "./blobs";

/** The person's repo when the work began. Paths are from its top. */
interface RepoAtStart {
  start: string;
  staged: string[];
  /** Earlier commits of the same work left these files out. */
  leftOut: string[];
}

interface Steps {
  steps: Step[];
  personSteps: Step[];
}

export interface PlannedCommit {
  commit: Entries;
  /** The person's index must get these entries after the commit, so that the same changes stay staged. */
  index: Entries;
  /** The agent changed these files, but neither this commit nor a later one will include them. */
  leftOut: string[];
}

/**
 * Works out a commit on HEAD that holds the agent's changes and none of the person's. It reads snapshots, not the
 * working files. In a file that both changed, the agent's lines are merged in, or else the file is left out.
 */
export async function buildersWork(
  context: CommitContext,
  goal: Goal,
  state: RepoAtStart,
  iteration: Steps,
): Promise<PlannedCommit> {
  const { repo } = context;
  const [head, isIgnored] = await Promise.all([repo.committed("HEAD"), ignoredTest(repo)]);
  const isWork = (path: string): boolean => head.has(path) || !isIgnored(path);
  const steps = await Promise.all(
    iteration.steps.map(async (step) => ({ ...step, paths: (await pathsOf(context, step)).filter(isWork) })),
  );
  const paths = [...new Set(steps.flatMap((step) => step.paths))];
  const leftOut = new Set([...state.leftOut, ...paths.filter((path) => isInNestedRepo(repo.place.top, path))]);
  const candidates = paths.filter((path) => !leftOut.has(path));
  const shared = await personsFiles(context, goal, state, iteration, candidates);

  const commit: Entries = new Map();
  for (const step of steps) {
    for (const path of await inheritedFiles(context, goal, step, new Set([...shared, ...leftOut]))) leftOut.add(path);
    const wanted = step.paths.filter((path) => !leftOut.has(path));
    const after = await importFiles(context, step.to, wanted);
    const before = await importFiles(
      context,
      step.from,
      wanted.filter((path) => shared.has(path)),
    );
    for (const path of wanted) {
      const onto = commit.has(path) ? commit.get(path) : head.get(path);
      const known = after.has(path) && (before.has(path) || !shared.has(path));
      const sides = [onto, shared.has(path) ? before.get(path) : onto, after.get(path)];
      const entry = known ? await mergeChange(repo.try.bind(repo), context.scratch, sides) : CONFLICT;
      if (entry === CONFLICT) leftOut.add(path);
      else commit.set(path, entry);
    }
  }

  const staged = await repo.staged();
  const index: Entries = new Map();
  for (const [path, entry] of commit) {
    // Anything else that is staged is the agent's own `git add`.
    const mayBePersons = shared.has(path) || state.staged.includes(path);
    const kept = mayBePersons
      ? await mergeChange(repo.try.bind(repo), context.scratch, [staged.get(path), head.get(path), entry])
      : entry;
    if (kept === CONFLICT) leftOut.add(path);
    else if (!leftOut.has(path)) index.set(path, kept);
  }
  for (const path of leftOut) commit.delete(path);
  return { commit, index, leftOut: [...leftOut] };
}

/** Snapshots go by the rules of their own time, and the person may have added one since. */
async function ignoredTest(repo: Repo): Promise<(path: string) => boolean> {
  const list = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const ignored = new Set(fields(await repo.git(list)));
  return (path) => ignored.has(path) || foldersAbove(path).some((folder) => ignored.has(`${folder}/`));
}

/** Returns the paths that held uncommitted work at the baseline, or that the person has edited since. */
async function personsFiles(
  context: CommitContext,
  { evidence: { baseline } }: Goal,
  { start }: RepoAtStart,
  { personSteps }: Steps,
  paths: string[],
): Promise<Set<string>> {
  const found = await importFiles(context, baseline?.snapshot ?? "", paths);
  const committed = await context.repo.committed(start);
  const edited = await Promise.all(personSteps.map((step) => pathsOf(context, step)));
  const dirty = paths.filter((path) => !found.has(path) || !isSame(found.get(path), committed.get(path)));
  return new Set([...dirty, ...edited.flat()]);
}

/** Finds files that look new but hold the person's text, because they were renamed or are no longer ignored. */
async function inheritedFiles(
  { store, repo }: CommitContext,
  goal: Goal,
  step: Step,
  persons: Set<string>,
): Promise<string[]> {
  const { prefix } = repo.place;
  const changes = await listChanges(store, step.from, step.to);
  const inherited: string[] = [];
  if (changes.some(({ path, change }) => change === "deleted" && persons.has(prefix + path))) {
    const args = ["diff-tree", "-r", "-z", "-M", "--diff-filter=R", "--name-status", step.from, step.to];
    const renames = fields(await store.git(args));
    for (let at = 0; at < renames.length; at += 3) {
      const pair = renames.slice(at + 1, at + 3);
      if (persons.has(prefix + pair[0])) inherited.push(...pair);
    }
  }
  if (changes.some(({ path }) => posix.basename(path) === ".gitignore")) {
    const isOld = (path: string): boolean => {
      const stats = lstatSync(join(goal.cwd, path), { throwIfNoEntry: false });
      return stats !== undefined && stats.ctimeMs < goal.times.createdAt;
    };
    inherited.push(...changes.filter(({ path, change }) => change === "added" && isOld(path)).map(({ path }) => path));
  }
  return inherited.map((path) => prefix + path);
}

export async function pathsOf({ store, repo }: CommitContext, { from, to }: Step): Promise<string[]> {
  return (await listChanges(store, from, to)).map(({ path }) => repo.place.prefix + path);
}

function isInNestedRepo(top: string, path: string): boolean {
  const folder = posix.dirname(path);
  return folder !== "." && (existsSync(join(top, folder, ".git")) || isInNestedRepo(top, folder));
}

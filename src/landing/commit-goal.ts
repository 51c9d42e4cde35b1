import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { discoverCommitStyle } from "../checks/conventions";
import { obstacleOf } from "../engine/claim-evidence";
import type { Engine } from "../engine/engine";
import { UNSURE } from "../goal/authorship";
import { GoalError, messageOf } from "../goal/errors";
import type { SnapshotId } from "../goal/evidence";
import type { Goal } from "../goal/goal";
import { listSome, oneLine, plural } from "../goal/text";
import { whatNext } from "../policy/what-next";
import { withLock } from "../store/lock";
import { isSame, Repo } from "../workspace/repo";
import { Store } from "../workspace/snapshots/store";
import type { CommitContext } from "./blobs";
import { buildersWork, type PlannedCommit, pathsOf } from "./builders-work";
import { commit } from "./commit";
import { goalMessage } from "./message";
import { failureAlone } from "./stands-alone";
import { scopeOf, subjectOf } from "./subject";

export interface GoalCommit {
  commit: string;
  subject: string;
  /** These paths are from the top of the repo. */
  files: string[];
  /** The files that the person edited during the goal. Those edits are not in the commit. */
  leftOut: string[];
  /** Those of `files` that changed while a program ran that could write them. The person may have changed them. */
  unsure: string[];
  text: string;
}

const MOST_FILES_LISTED = 100;

interface CommitOptions {
  subject?: string;
  /** Commit although the committed files do not pass by themselves. */
  force?: boolean;
  signal?: AbortSignal;
}

/** Commits a complete goal's change on the current branch: all of it and nothing else, or nothing at all. */
export async function commitGoal(engine: Engine, options: CommitOptions = {}): Promise<GoalCommit> {
  const { goal, record, env } = engine;
  if (goal.status !== "complete") {
    throw new GoalError(
      `Only a complete goal can be committed, and this one is not. ${whatNext(record.view())}`.trim(),
    );
  }
  if (goal.inCopy) throw new GoalError("This goal worked in a copy, and its backlog or swarm lands its work.");
  if (goal.settings.commit)
    throw new GoalError(
      "This goal ran with --commit, so it has its commits. `goalctl trail` shows how to squash them.",
    );
  const repo = await Repo.open(goal.cwd, env, "goalctl commit");
  const busy = (pid: number): string => `Process ${pid} is committing this goal. Wait for it to end.`;
  return withLock(join(record.dir, "trail-lock"), { waitMs: 0, busy }, async () => {
    const scratch = await mkdtemp(join(tmpdir(), "goal-commit-"));
    try {
      const store = new Store({ root: goal.cwd, dir: record.dir, env });
      return await makeCommit(engine, { repo, scratch, store }, options);
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  });
}

async function makeCommit(engine: Engine, context: CommitContext, options: CommitOptions): Promise<GoalCommit> {
  const { goal, record, env, defaultModel: model } = engine;
  const { repo } = context;
  const parent = await repo.head();
  const work = await goalsWork(engine, context, parent);
  const committed = await repo.committed(parent);
  const files = [...work.commit].flatMap(([path, entry]) => (isSame(entry, committed.get(path)) ? [] : path));
  if (files.length === 0)
    throw new GoalError(
      "There is nothing to commit: the goal changed no file, or its change is on this branch already.",
    );

  const view = record.view();
  const subject =
    options.subject ?? subjectOf(goal.objective, await discoverCommitStyle(goal.cwd, env), scopeOf(files));
  const message = goalMessage(view, subject, model);
  try {
    const limits = { timeoutMs: goal.settings.checkTimeout, signal: options.signal };
    const vet = (tree: string): Promise<void> => requireWhole(engine, repo, { onto: parent, tree }, options.signal);
    await commit(context, { parent, entries: work.commit, message, ...limits, ...(!options.force && { vet }) });
    const made = await repo.head();
    await repo.updateIndex(work.index, parent).catch(async (error: unknown) => {
      // HEAD and the index move together or not at all.
      await repo.try(["update-ref", "HEAD", parent, made]);
      throw error;
    });
  } catch (error) {
    const outcome = (await repo.head()) === parent ? "Nothing was committed" : "Look at `git log` before you try again";
    throw error instanceof GoalError ? new GoalError(`${outcome}: ${messageOf(error)}`) : error;
  }
  const made = await repo.head();
  const unsure = files.filter((path) => work.unsure.has(path));
  const text = [
    ...listed(`Committed ${plural(files.length, "file")} as ${made.slice(0, 7)}: ${subject}`, files),
    ...listed(UNSURE, unsure),
    ...listed("Left out your own edits to:", work.theirs),
  ].join("\n");
  return { commit: made, subject, files, leftOut: work.theirs, unsure, text };
}

/** The agent's changes alone, and the files that the person changed meanwhile. */
async function goalsWork(
  { goal, authors }: Engine,
  context: CommitContext,
  start: string,
): Promise<PlannedCommit & { theirs: string[]; unsure: Set<string> }> {
  const [from, to] = [await uncommittedFrom(goal, context.repo), goal.completion?.snapshot];
  if (!from || !to)
    throw new GoalError("This goal has no record of the files before and after it. Commit them with git.");
  const state = { start, staged: await context.repo.stagedPaths(), leftOut: [] };
  const since = goal.authorship.firstSeen.get(from) ?? 0;
  const isInGoal = ({ at }: { at: number }): boolean => at >= since && at <= (goal.times.closedAt ?? at);
  const changes = await authors.changes();
  const personSteps = changes.personSteps.filter(isInGoal);
  const unsure = new Set(changes.unsure.filter(isInGoal).map(({ path }) => context.repo.place.prefix + path));
  const starts = [from, ...personSteps.map((step) => step.to)];
  const steps = starts.map((begin, at) => ({ from: begin, to: personSteps[at]?.from ?? to }));
  const work = await buildersWork(context, goal, state, { steps, personSteps });
  if (work.leftOut.length > 0) {
    throw new GoalError(
      `Nothing was committed: the goal's change to ${oneLine(listSome(work.leftOut))} cannot be set apart. It overlaps changes of yours (uncommitted, staged or committed since), is too large, or lies in a nested repo. Commit it with git; \`goalctl diff\` shows the change.`,
    );
  }
  const theirs = await Promise.all(personSteps.map((step) => pathsOf(context, step)));
  return { ...work, unsure, theirs: [...new Set(theirs.flat())].sort() };
}

async function requireWhole(
  engine: Engine,
  repo: Repo,
  made: { onto: string; tree: string },
  signal?: AbortSignal,
): Promise<void> {
  const anyway = "or use `goalctl commit --force`";
  const obstacle = await obstacleOf(engine, true, signal);
  if (obstacle !== null)
    throw new GoalError(`${obstacle.detail}. Send it back with \`goalctl reject NOTE\`, ${anyway}.`);
  const failure = await failureAlone(engine, repo, made, signal);
  if (failure !== undefined) throw new GoalError(`${failure} Commit what it needs first, ${anyway}.`);
}

/** The goal's baseline, or the end of the latest goal that it follows and that has been committed. */
async function uncommittedFrom({ follows, evidence }: Goal, repo: Repo): Promise<SnapshotId | null | undefined> {
  for (const { id, snapshot } of follows.toReversed())
    if ((await repo.line(["rev-list", "-1", "--fixed-strings", `--grep=Goal-Id: ${id}`, "HEAD"])) !== "")
      return snapshot;
  return evidence.baseline?.snapshot;
}

function listed(heading: string, paths: readonly string[]): string[] {
  const more = paths.length > MOST_FILES_LISTED ? [`and ${paths.length - MOST_FILES_LISTED} more`] : [];
  const names = [...paths.slice(0, MOST_FILES_LISTED), ...more];
  return paths.length === 0 ? [] : [heading, ...names.map((name) => `  ${oneLine(name)}`)];
}

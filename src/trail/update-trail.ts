import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { obstacleOf } from "../engine/claim-evidence";
import type { Engine } from "../engine/engine";
import { MANY_ITERATIONS, NEEDS_REFINING } from "../engine/inspection";
import { UNSURE } from "../goal/authorship";
import { GoalError } from "../goal/errors";
import type { SnapshotId } from "../goal/evidence";
import { listSome, oneLine } from "../goal/text";
import type { CommitContext } from "../landing/blobs";
import { buildersWork, type PlannedCommit } from "../landing/builders-work";
import { commit } from "../landing/commit";
import { failureAlone } from "../landing/stands-alone";
import { scopeOf } from "../landing/subject";
import { stateHome } from "../store/home";
import { Journal } from "../store/journal";
import { withLock } from "../store/lock";
import { type Entries, Repo } from "../workspace/repo";
import { Store } from "../workspace/snapshots/store";
import type { Entry } from "../workspace/snapshots/trees";
import { beginTrail } from "./begin-trail";
import { trailFiles } from "./documents";
import { TRAILS, writeTrailFiles } from "./folder";
import { type Iteration, iterationsOf } from "./iterations";
import { builderMessage, inspectorMessage, NO_SCOPE } from "./messages";
import { readState, saveState, type TrailState } from "./state";

interface Job extends CommitContext {
  engine: Engine;
  state: TrailState;
  iterations: Iteration[];
  signal: AbortSignal | undefined;
  force: boolean;
}

const UNCHECKED = "Its commits have not been checked by themselves.";

/**
 * Makes the commits that the trail still lacks. It is safe to call again after a `GoalError`. `force` accepts work whose
 * commits do not pass by themselves.
 */
export async function updateTrail(engine: Engine, signal?: AbortSignal, force: boolean = false): Promise<void> {
  const { goal, record, env } = engine;
  const { dir } = record;
  await withLock(join(dir, "trail-lock"), { waitMs: 0, busy: (pid) => `process ${pid} is writing it.` }, async () => {
    const repo = await Repo.open(goal.cwd, env);
    const state = readState(dir) ?? (await beginTrail(engine, repo));
    const changes = await engine.authors.changes();
    state.unsure = [...new Set(changes.unsure.map(({ path }) => path))];
    saveState(dir, state);
    const personSteps = [...state.unwatched, ...changes.personSteps].sort((a, b) => a.at - b.at);
    const iterations = iterationsOf(Journal.open(stateHome(env), goal.id).readNew(), personSteps);
    const scratch = await mkdtemp(join(tmpdir(), "goal-trail-"));
    const store = new Store({ root: goal.cwd, dir, env });
    try {
      await makeMissingCommits({ engine, repo, state, iterations, signal, force, scratch, store });
      const unsure = unsureText(state);
      if (goal.status === "complete" && unsure !== undefined) engine.display.warn(unsure);
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  });
}

/** Marks the changes since `from` as the person's. Nobody saw the agent make them, so they are never committed. */
export async function noteUnwatchedEdits({ record, project }: Engine, from: SnapshotId, at: number): Promise<void> {
  const state = readState(record.dir);
  if (state === undefined) return;
  const to = await project.snapshot();
  const unwatched = [...state.unwatched.filter((step) => step.from !== from), { at, from, to }];
  if (to !== from) saveState(record.dir, { ...state, unwatched });
}

async function makeMissingCommits(job: Job): Promise<void> {
  const { engine, state, iterations } = job;
  const { goal, display } = engine;
  // A finished trail is not rewritten, because the person may have edited it since.
  if (goal.status === "complete" && state.commits === iterations.length * 2) return;
  const isLong = state.earlier + iterations.length >= MANY_ITERATIONS;
  display.warn(NEEDS_REFINING, isLong && iterations.at(-1)?.verdict !== "PASS");
  try {
    await finishCommit(job);
    for (const [at, { verdict }] of iterations.entries())
      if (verdict === "PASS" && state.commits < at * 2 + 2) state.unaccepted = { [at]: UNCHECKED, ...state.unaccepted };
    while (state.commits < iterations.length * 2 && (await mayCommitNext(job))) await commitNext(job);
  } finally {
    const phase = goal.status === "cancelled" ? "cancelled" : undefined;
    writeTrailFiles(engine, state.name, trailFiles(goal, state, asRecorded(job), phase));
  }
  if (state.leftOut.length > 0) display.warn(leftOutText(state));
  const heldBack = heldBackText(state);
  if (heldBack !== undefined) display.warn(heldBack);
}

/** The commit that accepts a complete goal waits until HEAD's own files pass. */
async function mayCommitNext(job: Job): Promise<boolean> {
  const { engine, repo, state, iterations, force } = job;
  if ((await repo.branch()) !== state.branch) {
    throw new GoalError(`it began on ${state.branch.replace("refs/heads/", "")}, which is no longer checked out.`);
  }
  const last = iterations.length - 1;
  if (engine.goal.status !== "complete" || state.commits !== last * 2 + 1) return true;
  const failure = force ? undefined : await failureOfHead(job);
  const { [last]: _, ...earlier } = state.unaccepted ?? {};
  state.unaccepted = failure === undefined ? earlier : { ...earlier, [last]: failure };
  saveState(engine.record.dir, state);
  return failure === undefined;
}

async function failureOfHead({ engine, repo, signal }: Job): Promise<string | undefined> {
  const committed = await repo.committed("HEAD");
  const isCommitted = (path: string): boolean => committed.has(repo.place.prefix + path);
  const obstacle = await obstacleOf(engine, true, signal, isCommitted);
  if (obstacle?.cause === "needs-ignored-file" || obstacle?.cause === "edited-package") return `${obstacle.detail}.`;
  return failureAlone(
    engine,
    repo,
    { onto: await repo.head(), tree: await repo.line(["rev-parse", "HEAD^{tree}"]) },
    signal,
  );
}

/** No document or commit may say that work passed while the commits do not. */
function asRecorded({ state, iterations }: Job): Iteration[] {
  return iterations.map((iteration, at) => {
    const why = state.unaccepted?.[at];
    return why === undefined ? iteration : { ...iteration, verdict: "BLOCKED", reason: `Not accepted: ${why}` };
  });
}

/** Says why the last commit of a complete goal is held back, if it is. */
export function heldBackText({ unaccepted, commits }: TrailState): string | undefined {
  const why = unaccepted?.[(commits - 1) / 2];
  if (why === undefined || why === UNCHECKED) return undefined;
  return `The work is done in your folder, but its commits are not accepted: ${why} Commit what they need and run \`goalctl trail\`, or accept them as they are with \`goalctl trail --force\`.`;
}

export function unsureText({ unsure = [] }: TrailState): string | undefined {
  return unsure.length > 0 ? `${UNSURE} ${oneLine(listSome(unsure, 10))}.` : undefined;
}

export function leftOutText({ leftOut }: TrailState): string {
  return `The agent's changes to ${oneLine(listSome(leftOut))} are in no commit: they are mixed with yours, too large, or in a nested repo. They are in your working files.`;
}

async function commitNext(job: Job): Promise<void> {
  const { engine, repo, state, signal } = job;
  const { goal, record } = engine;
  const iterations = asRecorded(job);
  const at = Math.floor(state.commits / 2);
  const iteration = iterations[at] as Iteration;
  const number = state.earlier + at + 1;
  const isBuilders = state.commits % 2 === 0;
  const parent = await repo.head();
  const work: PlannedCommit = isBuilders
    ? await buildersWork(job, goal, state, iteration)
    : { commit: new Map(), index: new Map(), leftOut: state.leftOut };
  state.scope ??= scopeOf([...work.commit.keys()]) ?? NO_SCOPE;

  const files = isBuilders
    ? trailFiles(goal, state, iterations.slice(0, at), "inspecting")
    : trailFiles(goal, state, iterations.slice(0, at + 1));
  writeTrailFiles(engine, state.name, files);
  const documents = await storeDocuments(job, files, `inspector-feedback-${number}.md`);
  const index = [...work.index, ...documents].map(([path, entry]): [string, Entry | null] => [path, entry ?? null]);
  state.landing = { parent, mark: isBuilders ? "[B]" : "[I]", index, leftOut: work.leftOut };
  saveState(record.dir, state);
  try {
    const message = (isBuilders ? builderMessage : inspectorMessage)(goal, state, number, iteration);
    const entries = new Map([...work.commit, ...documents]);
    await commit(job, { parent, entries, message, timeoutMs: goal.settings.checkTimeout, signal });
  } catch (error) {
    await finishCommit(job);
    throw error;
  }
  const made = await repo.head();
  await finishCommit(job, true).catch(async (error: unknown) => {
    // HEAD and the index move together or not at all, so a commit whose index update failed is taken back.
    if (state.landing !== null) await repo.try(["update-ref", "HEAD", parent, made]);
    throw error;
  });
}

/** Updates the person's index and the count of commits, if git made the commit that was under way. */
async function finishCommit({ engine, repo, state }: Job, made: boolean = false): Promise<void> {
  const { landing } = state;
  if (landing === null) return;
  const { parent, mark, index, leftOut } = landing;
  const later = await repo.try(["log", "--no-show-signature", "--first-parent", "--format=%P %s", `${parent}..HEAD`]);
  const next = later.stdout.toString().trimEnd().split("\n").at(-1) ?? "";
  if (made || (next.startsWith(parent) && next.includes(mark))) {
    await repo.updateIndex(new Map(index.map(([path, entry]) => [path, entry ?? undefined])), parent);
    Object.assign(state, { commits: state.commits + 1, leftOut });
  }
  state.landing = null;
  saveState(engine.record.dir, state);
}

/** Stores the trail's files in the repo for this commit, unless the project ignores `.goals/`. */
async function storeDocuments({ repo, state }: Job, files: Record<string, string>, feedback: string): Promise<Entries> {
  const folder = `${repo.place.prefix}${TRAILS}/${state.name}`;
  const stored: Entries = new Map();
  if ((await repo.try(["check-ignore", "--quiet", "--", `${folder}/status.json`])).ok) return stored;
  for (const name of ["goal.md", "status.json", feedback, "summary.md"].filter((name) => name in files)) {
    const path = `${folder}/${name}`;
    const blob = await repo.line(["hash-object", "-w", "--stdin", `--path=${path}`], { input: files[name] });
    stored.set(path, { mode: "100644", blob });
  }
  return stored;
}

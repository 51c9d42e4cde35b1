import type { Agent } from "../agent/port";
import { messageOf, UsageError } from "../goal/errors";
import { redactCommand } from "../goal/redact";
import type { GoalOptions } from "../goal/settings";
import { commitTree } from "../landing/commit";
import { allowSideBySide } from "../landing/copy-terms";
import { makePrivateDir } from "../store/files";
import { goalDir, stateHome } from "../store/home";
import { tryLock } from "../store/lock";
import { ownerOf } from "../store/owner";
import { withSpareCopies } from "../workspace/copies/pool";
import type { BacklogView } from "./board";
import { Branch } from "./branch";
import { type Context, placeOf, type RunItem } from "./context";
import { hashOf } from "./hash";
import { holdBranch, type Waiting } from "./hold-branch";
import { ItemGoals } from "./item-goals";
import { BacklogJournal } from "./journal";
import type { TaskList } from "./lists/list";
import { commandsIn, flagWarnings, openBranch, takeList, uncommittedWarning, withChecks } from "./open-backlog";
import { backlogId } from "./paths";
import { settleLanding } from "./put-on-branch";
import { readBoard } from "./requests";
import { type RunFlags, saveRunFlags } from "./run-flags";
import { Runner } from "./runner";

export interface BacklogOptions {
  /** The real path of the person's folder. */
  root: string;
  branch: string;
  /** Without a list, the backlog keeps the items that it has. */
  list?: TaskList;
  acceptChecks?: boolean;
  /** The flags behind this run, to remember for the next. Their `accepted` commands run without `acceptChecks`. */
  flags?: RunFlags;
  /** The goal flags for every item, laid over the config. */
  options: GoalOptions;
  agent: Agent;
  runItem: RunItem;
  jobs?: number;
  /** A total that is left out stays as it was in the last run; null lifts it. */
  totalCredits?: number | null;
  totalTime?: number | null;
  despiteSetup?: boolean;
  /** With nothing left to do, wait for the person's requests until stopped. */
  stayOpen?: boolean;
  /** What the person types to go on. If it is left out, it stays as it was. */
  command?: string;
  /** Aborting it pauses every running item. Its reason is a sentence. */
  signal: AbortSignal;
  /** Hears how a landing, or the audit of a plan's whole objective, is going. */
  onProgress?(text: string): void;
  /** Called once the backlog is this process's and its list is recorded, before any item starts. */
  onStart?(journal: BacklogJournal, warnings: string[], notice?: string): void;
}

const SIGNING_MS = 60_000;

/** Works through a backlog, from where it last stopped, until nothing more can land or a bound is reached. */
export async function runBacklog(given: BacklogOptions): Promise<BacklogView> {
  const { root, agent, options, runItem, signal, jobs = 1, stayOpen = false, despiteSetup = false } = given;
  const branch = await Branch.open(root, given.branch, agent.env);
  const journal = new BacklogJournal(stateHome(agent.env), backlogId(root, branch.name));
  const context: Context = { journal, branch, goals: new ItemGoals(journal.home), agent, options, despiteSetup };
  const busy = await whileHeld(journal, async () => {
    await requireSigning(branch, signal);
    await recover(context, given);
    const { notice, warning } = await openBranch(context, root);
    const accepted = given.list && given.acceptChecks ? commandsIn(given.list) : (given.flags?.accepted ?? []);
    if (given.flags !== undefined) saveRunFlags(journal.dir, { ...given.flags, accepted });
    const list = given.list && withChecks(given.list, accepted);
    const warnings = list === undefined ? [] : [...takeList(journal, list), ...list.warnings];
    const { totalCredits = journal.backlog.totalCredits, totalTime = journal.backlog.totalTime } = given;
    const command = redactCommand(given.command ?? journal.backlog.command);
    journal.append({
      type: "run-started",
      command,
      options: hashOf({ ...options, notifyUrl: null }),
      totalCredits,
      totalTime,
      audits: options.inspector !== "never",
    });
    warnings.push(...journal.problems, ...flagWarnings(options, journal.backlog));
    const uncommitted = await uncommittedWarning(branch, given.flags?.file);
    given.onStart?.(journal, [warning ?? [], warnings, uncommitted ?? []].flat(), notice);
    allowSideBySide(jobs);
    await withSpareCopies(() =>
      new Runner(context, { runItem, jobs, stayOpen, signal, onProgress: given.onProgress }).run(),
    );
  });
  if (busy === undefined) return readBoard(journal, context.goals);
  throw new UsageError(`Process ${busy} is already running this backlog. See \`goalctl backlog status\`, or stop it.`);
}

/** Does the work as the backlog's one runner, or resolves with the id of the process that is. */
export async function whileHeld(journal: BacklogJournal, work: () => Promise<void>): Promise<number | undefined> {
  makePrivateDir(journal.dir);
  const attempt = tryLock(journal.lockPath);
  if ("holder" in attempt) return attempt.holder.pid;
  try {
    journal.refresh();
    await work();
    return undefined;
  } finally {
    attempt.lock.release();
  }
}

/** After a kill, this finishes half-recorded landings, ends agents that still run and counts what they spent. */
export async function recover(context: Context, waiting: Waiting): Promise<void> {
  const { journal, goals } = context;
  for (const item of journal.backlog.items.values()) {
    await settleLanding(context, item);
    const goal = goals.of(item);
    if (goal?.status === "active" && ownerOf(goalDir(journal.home, goal.id)) === undefined)
      await placeOf(context, item).own(goal.id, () => {});
  }
  await holdBranch(context, waiting, async () => {});
}

/** A key that cannot sign is found out before anything is spent. */
async function requireSigning({ repo }: Branch, signal: AbortSignal): Promise<void> {
  const trial = { tree: "HEAD^{tree}", parents: [], message: "Try the signing key\n" };
  await commitTree(repo, trial, { timeoutMs: SIGNING_MS, signal }).catch((error: unknown) => {
    throw new UsageError(
      `Commits here must be signed, and ${messageOf(error)} Unlock the key, so that it signs unasked.`,
    );
  });
}

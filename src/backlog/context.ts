import { join } from "node:path";
import type { Agent } from "../agent/port";
import type { Engine } from "../engine/engine";
import type { GoalOptions } from "../goal/settings";
import { GoalInCopy } from "../landing/goal-in-copy";
import type { Site } from "../landing/prove-tree";
import { realPath } from "../store/paths";
import { Copy } from "../workspace/copies/copy";
import type { Item } from "./backlog";
import { Branch } from "./branch";
import { ItemGoals } from "./item-goals";
import type { BacklogJournal } from "./journal";
import { readRunFlags } from "./run-flags";

/** One stored goal, ready to run in its copy. */
export interface ItemRun {
  key: string;
  goalId: string;
  cwd: string;
  /** The person's agent, with its environment leading to the copy. */
  agent: Agent;
  /** Aborting it must pause the goal. Its reason is a sentence. */
  signal: AbortSignal;
  /** To be called with the goal's engine, so that the total limits see each model call at once. */
  onEngine(engine: Engine): void;
}

/** Runs the goal until it stops, and gives up its ownership. The backlog then reads from the goal how it ended. */
export type RunItem = (run: ItemRun) => Promise<unknown>;

export interface Context {
  journal: BacklogJournal;
  branch: Branch;
  goals: ItemGoals;
  agent: Agent;
  /** The goal flags for every item, laid over the config. */
  options: GoalOptions;
  despiteSetup: boolean;
}

export type BranchContext = Pick<Context, "journal" | "branch">;

/** For what the person does between runs, or beside one. */
export async function openContext(journal: BacklogJournal, agent: Agent): Promise<Context> {
  journal.refresh();
  const branch = await Branch.open(journal.backlog.root, journal.backlog.branch, agent.env);
  const { options = {} } = readRunFlags(journal.dir) ?? {};
  return { journal, branch, goals: new ItemGoals(journal.home), agent, options, despiteSetup: false };
}

/** An item always has the same folder, since Copilot ties a session to the folder that it began in. */
export function placeOf({ journal, branch, agent }: Context, { id }: Item): GoalInCopy {
  return new GoalInCopy(new Copy(join(realPath(journal.dir), "copies", id), branch.repo.place), agent);
}

/** Where items land, with the packages that landed items and `also` have installed. */
export function siteOf(context: Context, signal: AbortSignal, also: Item[] = []): Site {
  const { journal, branch, agent } = context;
  const installers = journal.backlog.landed.filter(({ landing }) => landing?.changedDependencies).reverse();
  const packagesFrom = [...also, ...installers].map((item) => placeOf(context, item).copy);
  return { repo: branch.repo, root: journal.backlog.root, env: agent.env, packagesFrom, signal };
}

import { join } from "node:path";
import type { Agent } from "../agent/port";
import type { Engine } from "../engine/engine";
import type { GoalOptions } from "../goal/settings";
import { copierFor } from "../proof/copier";
import { realPath } from "../store/paths";
import type { Copy } from "../workspace/copies/copy";
import type { Item } from "./backlog";
import type { Branch } from "./branch";
import { ItemCopy } from "./copy";
import type { ItemGoals } from "./item-goals";
import type { BacklogJournal } from "./journal";

/** One stored goal, ready to run in its copy. */
export interface ItemRun {
  key: string;
  goalId: string;
  /** The goal's root. */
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

/** What the steps of a running backlog share. */
export interface Context {
  journal: BacklogJournal;
  branch: Branch;
  goals: ItemGoals;
  agent: Agent;
  /** The goal flags for every item, laid over the config. */
  options: GoalOptions;
  despiteSetup: boolean;
}

/** An item always has the same folder, since Copilot ties a session to the folder that it began in. */
export function copyNamed({ journal, branch }: Context, name: string): ItemCopy {
  return new ItemCopy(branch.repo, join(realPath(journal.dir), "copies", name));
}

export function agentIn(copy: Copy, { agent }: Context): Agent {
  return agent.forCopy(copy.move.from, copy.agentEnvironment(agent.env));
}

/** Makes a copy of a commit, with the packages that landed items and `also` have installed. */
export async function makeCopy(context: Context, copy: Copy, commit: string, also: Item[] = []): Promise<void> {
  const { journal, options, agent } = context;
  const { items, landed } = journal.backlog;
  const installers = [...also, ...landed.filter(({ landing }) => landing?.changedDependencies).reverse()];
  const packagesFrom = installers.map(({ id }) => copyNamed(context, id));
  const check = [...(options.check ?? []), ...[...items.values()].flatMap(({ checks }) => checks)];
  const copier = copierFor({ root: copy.move.from, env: agent.env }, { ...options, check }, { packagesFrom });
  await copier.place(copy.folder, { commit });
}

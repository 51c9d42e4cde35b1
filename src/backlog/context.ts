import { join } from "node:path";
import type { Agent } from "../agent/port";
import type { Engine } from "../engine/engine";
import type { GoalOptions } from "../goal/settings";
import { workerEnv } from "../landing/copy-terms";
import { realPath } from "../store/paths";
import type { Item } from "./backlog";
import type { Branch } from "./branch";
import { Copy } from "./copy";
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
export function copyNamed({ journal, branch }: Context, name: string): Copy {
  return new Copy(branch.repo, join(realPath(journal.dir), "copies", name));
}

export function agentIn({ move }: Copy, { agent }: Context): Agent {
  return agent.forCopy(move.from, workerEnv(agent.env, move));
}

/** Makes a copy of a commit, with the packages that landed items and `also` have installed. */
export function makeCopy(context: Context, copy: Copy, commit: string, also: Item[] = []): Promise<void> {
  const { backlog, home } = context.journal;
  const installers = [...also, ...backlog.landed.filter(({ landing }) => landing?.changedDependencies).reverse()];
  return copy.make(
    commit,
    installers.map(({ id }) => copyNamed(context, id).top),
    realPath(home),
  );
}

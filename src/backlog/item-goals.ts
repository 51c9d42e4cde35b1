import { join } from "node:path";
import type { Goal } from "../goal/goal";
import { fileStamp } from "../store/files";
import { readGoal } from "../store/goal-index";
import { goalDir } from "../store/home";
import { JOURNAL_FILE } from "../store/journal-format";
import type { Item } from "./backlog";

/** Reads the goals of a backlog's items, each again only when its journal has changed. */
export class ItemGoals {
  /** The goals that this process is running, by id. They need no reading. */
  readonly live = new Map<string, Goal>();
  readonly #read = new Map<string, { stamp: string; goal: Goal }>();

  constructor(readonly home: string) {}

  /** The goal of an item whose work has neither landed nor been sent back. */
  readonly of = ({ work, landed, failure }: Item): Goal | undefined => {
    if (work === null) return undefined;
    if (!landed && failure === null) return this.byId(work.goalId);
    this.#read.delete(work.goalId);
    return undefined;
  };

  /** A goal that has been pruned is undefined. */
  byId(id: string): Goal | undefined {
    if (this.live.has(id)) return this.live.get(id);
    const stamp = fileStamp(join(goalDir(this.home, id), JOURNAL_FILE));
    if (stamp === undefined) return undefined;
    if (this.#read.get(id)?.stamp !== stamp) this.#read.set(id, { stamp, goal: readGoal(this.home, id) });
    return this.#read.get(id)?.goal;
  }
}

import type { BacklogView } from "../backlog/board";
import type { Merged } from "../backlog/merge";
import type { ItemDetail } from "../backlog/show-item";
import type { GoalView } from "../goal/view";
import type { PaneActions } from "./actions";

/** The goal of an item that is not in the main pane, with what its audit can read. */
export interface ItemAudit {
  goal: GoalView;
  actions: Pick<PaneActions, "loadDiff" | "loadLog">;
}

/** A backlog, as the board sees it. An action resolves with a sentence that says what was done, or rejects with why not. */
export interface BoardSource {
  readonly view: BacklogView;
  /** What it waits for, or why it could not run. */
  readonly trouble: string | null;
  readonly progress: string | null;
  readonly warnings: readonly string[];
  detail(key: string): Promise<ItemDetail>;
  audit(goalId: string): Promise<ItemAudit>;
  add(line: string): Promise<unknown>;
  skip(key: string): void;
  retry(key: string): void;
  move(key: string, by: number): void;
  approve(key: string, note?: string): Promise<string>;
  reject(key: string, note: string, keepTests?: boolean): Promise<string>;
  answer(key: string, text: string): Promise<string>;
  drop(key: string): Promise<string>;
  goOn(): void;
  merge(squash: boolean): Promise<Merged>;
  /** Makes an item of a merge that conflicts or fails a check, and goes on with it. */
  handOverMerge(): Promise<string>;
  openPullRequest(): Promise<string>;
}

import type { BacklogView } from "../backlog/board";
import type { GoalView } from "../goal/view";
import type { PaneActions } from "./actions";

/** The goal of an item that is not in the main pane, with what its audit can do. */
export interface ItemAudit {
  goal: GoalView;
  actions: Pick<PaneActions, "approve" | "reject" | "loadDiff">;
}

/** The shell's backlog, as the board sees it. An action that rejects has its message shown. */
export interface BoardSource {
  readonly view: BacklogView;
  /** What it waits for, or why it could not run. */
  readonly trouble: string | null;
  readonly warnings: readonly string[];
  add(line: string): Promise<unknown>;
  skip(key: string): void;
  retry(key: string): void;
  move(key: string, by: number): void;
  audit(goalId: string): Promise<ItemAudit>;
}

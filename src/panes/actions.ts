import type { SnapshotId } from "../goal/evidence";
import type { RestoreTarget } from "../goal/going-back";
import type { GoalDraft, SuggestedCheck } from "../goal/settings";
import type { CheckView } from "../goal/view";

export interface PaneLayout {
  /** The width is in columns, and includes the divider. */
  width: number;
  hidden: boolean;
}

export type Closing = "complete" | "override" | "block" | "cancel";

/**
 * The panes have no effects of their own, and call these actions. A dialog stays up until its action settles. If the
 * action rejects, the dialog shows the message and keeps what was typed. An action may open dialogs of its own.
 */
export interface PaneActions {
  prepareGoal(): Promise<{ draft: GoalDraft; suggestions: SuggestedCheck[] }>;
  /** What would keep a goal from running unattended, if anything. */
  startWarning?(): string | undefined;
  /** Resolve once the goal is journalled, not after its baseline: the dialog holds the keyboard until then. */
  openGoal(draft: GoalDraft): Promise<unknown>;
  /** `draft.options` holds every setting, and the person's whole list of requirements. */
  editGoal(draft: GoalDraft): Promise<unknown>;
  pause(): Promise<unknown>;
  resume(): Promise<unknown>;
  /** `note` is the blocker for `block`, and otherwise empty. */
  close(how: Closing, note: string): Promise<unknown>;
  approve(note?: string): Promise<unknown>;
  reject(note: string, keepTests?: boolean): Promise<unknown>;
  /** Commits the complete goal's change, and resolves with a sentence that says so. */
  commit(): Promise<string>;
  runChecks(): Promise<unknown>;
  addItem(text: string): Promise<unknown>;
  reorderItems(order: string[]): Promise<unknown>;
  strikeItem(id: string): Promise<unknown>;
  /** Works like `goalctl set NAME VALUE`, for example with `max-credits` and `80`. */
  set(name: string, value: string): Promise<unknown>;
  loadDiff(from: SnapshotId, to: SnapshotId): Promise<string>;
  /** Returns what a restore would change. */
  loadRestoreDiff(target: RestoreTarget): Promise<string>;
  /** Resolves with a sentence that says what was done. */
  restore(target: RestoreTarget): Promise<string>;
  loadLog(check: CheckView): Promise<string>;
  submitCommand(line: string): Promise<unknown>;
  /** With a request, the interview does not ask for one. */
  interview(request?: string): Promise<unknown>;
  /** Resolves once it is certain that the draft can be planned. The planning then goes on in dialogs of its own. */
  plan(draft: GoalDraft): Promise<unknown>;
  detach(): void;
  saveLayout(layout: PaneLayout): void;
}

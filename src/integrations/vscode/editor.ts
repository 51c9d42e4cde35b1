import * as vscode from "vscode";
import { GoalError } from "../../goal/errors";
import { NO_GOAL } from "../../goal/status-text";
import type { GoalView } from "../../goal/view";
import { displayOnly } from "./display-only";
import type { GoalWatch } from "./goal-watch";
import type { Runtime } from "./runtime";

export interface Editor {
  runtime: Runtime;
  watch: GoalWatch;
}

/** Trust is needed because snapshots use the folder's git config, and checks run its code. */
export function requireTrust(): void {
  if (vscode.workspace.isTrusted) return;
  throw new GoalError("This workspace is not trusted, so goal-shell runs nothing in it. See Manage Workspace Trust.");
}

export function requireFolder({ watch }: Editor): string {
  if (watch.cwd === undefined) throw new GoalError("A goal belongs to a folder. Open one first.");
  return watch.cwd;
}

export async function requireGoal({ watch }: Editor): Promise<GoalView> {
  const { goal, error } = await watch.refresh();
  if (goal === null) throw new GoalError(error ?? NO_GOAL);
  return goal;
}

/** Runs a goalctl verb on this goal by its id, since another goal may have been opened while a dialog was up. */
export function onGoal<Answer = { text: string }>(
  editor: Editor,
  goal: GoalView,
  verb: string,
  ...args: string[]
): Promise<Answer> {
  return editor.runtime.goalctl<Answer>([verb, `--id=${goal.id}`, ...args], requireFolder(editor));
}

export async function confirm(question: string, detail: string, button: string): Promise<boolean> {
  const lines = detail.split("\n").map((line) => displayOnly(line));
  return (
    (await vscode.window.showWarningMessage(question, { modal: true, detail: lines.join("\n") }, button)) === button
  );
}

/** Shows slow work in a notification. Resolves with undefined if the person cancels it. */
export async function withProgress<Result>(
  title: string,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result | undefined> {
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  return vscode.window.withProgress(options, (_, token) =>
    work(signalOf(token)).catch((error: unknown) => {
      if (token.isCancellationRequested) return undefined;
      throw error;
    }),
  );
}

export function signalOf(token: vscode.CancellationToken): AbortSignal {
  const controller = new AbortController();
  if (token.isCancellationRequested) controller.abort();
  token.onCancellationRequested(() => controller.abort());
  return controller.signal;
}

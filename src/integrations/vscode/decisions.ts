// These commands only ask the person, and leave the work to goalctl.
import * as vscode from "vscode";
import { GoalError } from "../../goal/errors";
import { isFinal } from "../../goal/records";
import { oneLine } from "../../goal/text";
import type { GoalView } from "../../goal/view";
import { type ApprovalQuestion, approvalQuestion } from "./approval";
import { confirm, type Editor, onGoal, requireGoal } from "./editor";
import { offerToWork } from "./opening";

export async function pause(editor: Editor): Promise<void> {
  await onGoal(editor, await requireOpenGoal(editor), "pause");
}

export async function resume(editor: Editor): Promise<void> {
  await onGoal(editor, await requireOpenGoal(editor), "resume");
  await offerToWork(editor, "Resumed.");
}

export async function approve(editor: Editor): Promise<void> {
  const goal = await requireOpenGoal(editor);
  const { detail, button } = await questionFor(editor, goal);
  if (!(await confirm("Complete this goal on your word?", detail, button))) return;
  // The agent may have worked on while the dialog was open.
  const latest = await requireOpenGoal(editor);
  if (latest.id !== goal.id || (await questionFor(editor, latest)).detail !== detail) return approve(editor);
  await onGoal(editor, goal, "approve");
}

export async function reject(editor: Editor): Promise<void> {
  const goal = await requireOpenGoal(editor);
  const prompt = "What is still wrong? The agent gets this note and works on.";
  const note = await vscode.window.showInputBox({ title: "Reject the Work", prompt, ignoreFocusOut: true });
  if (note === undefined) return;
  await onGoal(editor, goal, "reject", "--", note);
  await offerToWork(editor, "Sent back with your note.");
}

export async function cancel(editor: Editor): Promise<void> {
  const goal = await requireOpenGoal(editor);
  const detail = `${oneLine(goal.objective, 300)}\n\nThe files stay as they are. A cancelled goal cannot be resumed.`;
  if (await confirm("Give this goal up?", detail, "Give Up")) await onGoal(editor, goal, "cancel");
}

/** Takes a new snapshot, since in an editor the files have often changed after the audit. */
async function questionFor(editor: Editor, goal: GoalView): Promise<ApprovalQuestion> {
  const files = await onGoal<{ to: string }>(editor, goal, "diff", "--name-status").catch(() => undefined);
  return approvalQuestion(goal, files !== undefined && files.to !== goal.snapshot);
}

async function requireOpenGoal(editor: Editor): Promise<GoalView> {
  const goal = await requireGoal(editor);
  if (isFinal(goal.status)) throw new GoalError(`The goal is already ${goal.status}.`);
  return goal;
}

import * as vscode from "vscode";
import { oneLine } from "../../goal/text";
import { displayOnly } from "./display-only";
import type { GoalWatch, WatchedGoal } from "./goal-watch";
import { needsPerson, statusBarText } from "./rows";

export function showStatus(watch: GoalWatch): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("goalShell.status", vscode.StatusBarAlignment.Left);
  item.name = "goal-shell";
  item.command = "goalShell.goal.focus";
  watch.on("change", (now, before) => {
    draw(item, now);
    void announce(now, before);
  });
  draw(item, watch.current);
  item.show();
  return item;
}

function draw(item: vscode.StatusBarItem, { goal, error }: WatchedGoal): void {
  const urgent = goal === null ? error !== null : needsPerson(goal);
  item.text = goal ? statusBarText(goal) : error ? "$(warning) Goal: unknown" : "$(target) No goal";
  item.tooltip = goal ? `${oneLine(goal.objective, 300)}\n${oneLine(goal.reason, 300)}` : (error ?? "No goal is open.");
  item.backgroundColor = urgent ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
}

async function announce({ goal }: WatchedGoal, { goal: before }: WatchedGoal): Promise<void> {
  if (goal === null || goal.id !== before?.id || goal.outcome === before.outcome) return;
  if (!vscode.workspace.getConfiguration("goalShell").get("notifications")) return;
  const text = displayOnly(goal.reason, 400);
  if (goal.status === "complete") {
    if (await vscode.window.showInformationMessage(`Goal complete. ${text}`, "Show Receipt"))
      await vscode.commands.executeCommand("goalShell.showReceipt");
  } else if (goal.outcome !== null && needsPerson(goal)) {
    if (await vscode.window.showWarningMessage(`The goal has stopped. ${text}`, "Show Goal"))
      await vscode.commands.executeCommand("goalShell.goal.focus");
  }
}

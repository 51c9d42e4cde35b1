// These commands only ask the person, and leave the work to goalctl.
import { homedir } from "node:os";
import * as vscode from "vscode";
import { GoalError } from "../../goal/errors";
import { listSome } from "../../goal/text";
import { installState } from "../doctor/doctor";
import type { InstallResult } from "../install/install";
import { runtimeName } from "../install/runtime";
import { displayOnly } from "./display-only";
import type { Documents } from "./documents";
import { confirm, type Editor, withProgress } from "./editor";
import { updateOffer } from "./update-offer";

const TARGETS = [
  {
    target: "all",
    label: "Copilot Chat and Copilot CLI",
    detail: "Hooks, the goal skill, the Goal agent and the MCP server",
  },
  { target: "vscode-chat", label: "Copilot Chat", detail: "The same, for the editor" },
  { target: "cli", label: "Copilot CLI", detail: "The same without the Goal agent, for a plain copilot" },
  {
    target: "mcp",
    label: "Only the MCP server",
    detail: "The goal tools alone: an agent that stops early is not sent back",
  },
];
const SKIPPED = "skippedRuntime";
const REPLACE = "Replace It";

export async function install(editor: Editor): Promise<void> {
  await editor.runtime.requireNode("Installing");
  const choice = await vscode.window.showQuickPick(TARGETS, { title: "Install goal-shell Into" });
  if (choice === undefined) return;
  const args = ["install", `--target=${choice.target}`];
  const { predecessor } = await run(editor, [...args, "--dry-run"]);
  if (predecessor.length > 0) {
    const detail = `It is in ${displayOnly(listSome(predecessor))}. With both on, both steer the agent. Replacing it keeps its goals, and backs up each file.`;
    const options = { modal: true, detail };
    const answer = await vscode.window.showWarningMessage("copilot-goal-system is on.", options, REPLACE, "Keep Both");
    if (answer === undefined) return;
    if (answer === REPLACE) args.push("--replace-predecessor");
  }
  if (await confirmPlan(editor, args, "Install")) await apply(editor, args, "goal-shell is installed.");
}

/** Installing any one target brings all that are installed up to date. */
export async function update(editor: Editor): Promise<void> {
  const { runtime } = editor;
  const [target] = installState(runtime.env, runtime.bundle).targets;
  if (target === undefined) throw new GoalError("Nothing is installed in Copilot yet. Run Goal: Install into Copilot.");
  await runtime.requireNode("Updating");
  await apply(editor, ["install", `--target=${target}`], "The goal-shell that is installed in Copilot is up to date.");
}

export async function uninstall(editor: Editor): Promise<void> {
  const args = ["uninstall"];
  if (await confirmPlan(editor, args, "Uninstall"))
    await apply(editor, args, "goal-shell is not installed in Copilot. Your goals are kept.");
}

export async function doctor({ runtime, watch }: Editor, documents: Documents): Promise<void> {
  const report = await withProgress("Checking goal-shell and Copilot, offline…", (signal) =>
    runtime.textOf(["doctor"], watch.cwd ?? homedir(), signal),
  );
  if (report !== undefined) await documents.show("goal-shell doctor.txt", report);
}

/** Hooks run the copy in Copilot's home, which an update of the extension does not touch. */
export async function offerUpdate({ runtime }: Editor, memory: vscode.Memento): Promise<void> {
  if (!vscode.workspace.isTrusted || !vscode.workspace.getConfiguration("goalShell").get("promptOnUpdate")) return;
  const offer = updateOffer(installState(runtime.env, runtime.bundle));
  if (offer === undefined) return;
  const carried = runtimeName(runtime.bundle);
  if (memory.get(SKIPPED) === carried) return;
  const choice = await vscode.window.showWarningMessage(displayOnly(offer), "Update", "Skip This Version");
  if (choice === "Update") await vscode.commands.executeCommand("goalShell.update");
  else if (choice !== undefined) await memory.update(SKIPPED, carried);
}

async function confirmPlan(editor: Editor, args: string[], button: string): Promise<boolean> {
  const { home, changes } = await run(editor, [...args, "--dry-run"]);
  const lines = changes.map(
    ({ action, path }) => `• ${action} ${path.startsWith(home) ? path.slice(home.length + 1) : path}`,
  );
  return changes.length === 0 || confirm(`${button} goal-shell?`, [`In ${home}:`, ...lines].join("\n"), button);
}

async function apply(editor: Editor, args: string[], done: string): Promise<void> {
  const { changes, warnings } = await run(editor, args);
  for (const warning of warnings) void vscode.window.showWarningMessage(displayOnly(warning));
  void vscode.window.showInformationMessage(changes.length > 0 ? `${done} This applies to new sessions.` : done);
}

function run({ runtime }: Editor, args: string[]): Promise<InstallResult> {
  return runtime.goalctl<InstallResult>(args, runtime.bundle);
}

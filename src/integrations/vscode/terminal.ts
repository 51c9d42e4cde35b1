import * as vscode from "vscode";
import { locateCopilot } from "../../agent/copilot/locate";
import { type Editor, requireFolder } from "./editor";
import { FOREIGN_VARIABLES } from "./runtime";

const NAME = "goal-shell";

/** Runs goal-shell as the terminal's own program, with no shell in between. A folder gets one such terminal. */
export async function openTerminal(editor: Editor): Promise<void> {
  const { runtime } = editor;
  const cwd = requireFolder(editor);
  const running = vscode.window.terminals.find(({ creationOptions: options, exitStatus }) => {
    return options.name === NAME && "cwd" in options && options.cwd === cwd && exitStatus === undefined;
  });
  if (running !== undefined) return running.show();

  await runtime.requireNode("goal-shell");
  // A missing Copilot is reported here, since the terminal would close before its message could be read.
  locateCopilot(runtime.env, cwd);
  const given = vscode.workspace.getConfiguration("goalShell").get<string[]>("terminalArguments");
  const { command, args } = await runtime.program("goal-shell", given);
  const terminal = vscode.window.createTerminal({
    name: NAME,
    iconPath: new vscode.ThemeIcon("target"),
    shellPath: command,
    shellArgs: args,
    cwd,
    env: Object.fromEntries(FOREIGN_VARIABLES.map((name) => [name, null])),
    // The side panes need more rows than the bottom panel has.
    location: vscode.TerminalLocation.Editor,
    // Restarting the editor must not start an agent that spends credits.
    isTransient: true,
  });
  // A terminal in the editor area cannot take the focus until it has started.
  await terminal.processId;
  terminal.show();
}

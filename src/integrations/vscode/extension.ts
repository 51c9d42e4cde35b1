import * as vscode from "vscode";
import { messageOf } from "../../goal/errors";
import { offerMcpServer, offerTools } from "./chat";
import { approve, cancel, pause, reject, resume } from "./decisions";
import { displayOnly } from "./display-only";
import { Documents, showDiff, showLog, showReceipt } from "./documents";
import { type Editor, requireTrust } from "./editor";
import { GoalWatch } from "./goal-watch";
import { chooseGoal, openGoal } from "./opening";
import { Runtime } from "./runtime";
import { doctor, install, offerUpdate, uninstall, update } from "./setting-up";
import { showStatus } from "./status-bar";
import { openTerminal } from "./terminal";
import { showViews } from "./views";

type Command = (editor: Editor, documents: Documents, argument: unknown) => Promise<void>;

/** These only read goal-shell's own files, so they need no trust. */
const READING: Readonly<Record<string, Command>> = { choose: chooseGoal, showLog };
const RUNNING: Readonly<Record<string, Command>> = {
  open: openGoal,
  pause,
  resume,
  approve,
  reject,
  cancel,
  showDiff,
  showReceipt,
  openTerminal,
  install,
  update,
  uninstall,
  doctor,
};

export function activate(context: vscode.ExtensionContext): void {
  const runtime = new Runtime(context.asAbsolutePath("dist"), process.env);
  const editor: Editor = { runtime, watch: new GoalWatch(runtime.env) };
  const documents = new Documents();
  const commands = Object.entries({ ...READING, ...RUNNING }).map(([name, command]) =>
    vscode.commands.registerCommand(`goalShell.${name}`, async (argument: unknown) => {
      try {
        if (name in RUNNING) requireTrust();
        await command(editor, documents, argument);
      } catch (error) {
        void vscode.window.showErrorMessage(displayOnly(messageOf(error)));
      }
      await editor.watch.refresh();
    }),
  );
  context.subscriptions.push(
    editor.watch,
    documents,
    ...commands,
    showViews(editor.watch),
    showStatus(editor.watch),
    followFolder(editor.watch),
    offerTools(editor),
    offerMcpServer(editor),
    vscode.workspace.onDidGrantWorkspaceTrust(() => offerUpdate(editor, context.globalState)),
  );
  void offerUpdate(editor, context.globalState);
}

/** With several folders open, the views show the goal of the active file's folder. */
function followFolder(watch: GoalWatch): vscode.Disposable {
  const look = (): void => {
    const { workspace, window } = vscode;
    const file = window.activeTextEditor?.document.uri;
    const folders = workspace.workspaceFolders ?? [];
    const shown = folders.find(({ uri }) => uri.fsPath === watch.cwd);
    const cwd = ((file && workspace.getWorkspaceFolder(file)) ?? shown ?? folders[0])?.uri.fsPath;
    if (cwd !== watch.cwd) void watch.follow(cwd);
  };
  look();
  return vscode.Disposable.from(
    vscode.window.onDidChangeActiveTextEditor(look),
    vscode.workspace.onDidChangeWorkspaceFolders(look),
  );
}

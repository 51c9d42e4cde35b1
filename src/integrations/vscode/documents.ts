import { readFile } from "node:fs/promises";
import * as vscode from "vscode";
import { GoalError } from "../../goal/errors";
import { type Editor, onGoal, requireFolder, requireGoal } from "./editor";

const SCHEME = "goal-shell";

export class Documents implements vscode.TextDocumentContentProvider {
  readonly #texts = new Map<string, string>();
  readonly #changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.#changed.event;
  readonly #registration = vscode.workspace.registerTextDocumentContentProvider(SCHEME, this);

  provideTextDocumentContent({ path }: vscode.Uri): string {
    return this.#texts.get(path) ?? "";
  }

  async show(name: string, text: string): Promise<void> {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${name}` });
    this.#texts.set(uri.path, text);
    this.#changed.fire(uri);
    await vscode.window.showTextDocument(uri);
  }

  dispose(): void {
    this.#registration.dispose();
    this.#changed.dispose();
  }
}

export async function showDiff(editor: Editor, documents: Documents): Promise<void> {
  const { diff } = await onGoal<{ diff: string }>(editor, await requireGoal(editor), "diff");
  await documents.show("Goal changes.diff", diff || "No file has changed since the goal was opened.\n");
}

export async function showReceipt(editor: Editor, documents: Documents): Promise<void> {
  const { id } = await requireGoal(editor);
  const text = await editor.runtime.textOf(["receipt", `--id=${id}`], requireFolder(editor));
  await documents.show("Goal receipt.txt", text);
}

export async function showLog(editor: Editor, documents: Documents, command: unknown): Promise<void> {
  const check = (await requireGoal(editor)).checks.find((candidate) => candidate.command === command);
  if (!check?.log) throw new GoalError("That check has not run yet.");
  await documents.show("Check output.log", await readFile(check.log, "utf8").catch(() => check.excerpt));
}

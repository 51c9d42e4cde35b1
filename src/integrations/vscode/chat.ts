import { resolve } from "node:path";
import * as vscode from "vscode";
import { version } from "../../../package.json";
import { type Editor, requireFolder, requireTrust, signalOf } from "./editor";
import { FOREIGN_VARIABLES } from "./runtime";
import { ToolClient } from "./tool-client";
import { toolContributions } from "./tool-manifest";

const PREDECESSOR = "gabrimatic.copilot-goal-system";

export function offerTools(editor: Editor): vscode.Disposable {
  if (vscode.extensions.getExtension(PREDECESSOR) !== undefined) {
    void vscode.window.showWarningMessage(
      "The copilot-goal-system extension has chat tools of the same names as goal-shell's. Disable it, then reload.",
    );
    return vscode.Disposable.from();
  }
  const client = new ToolClient(editor.runtime);
  const tools = toolContributions().map(({ name, displayName }) =>
    vscode.lm.registerTool<Record<string, unknown>>(name, {
      prepareInvocation: () => ({ invocationMessage: displayName }),
      async invoke({ input }, token): Promise<vscode.LanguageModelToolResult> {
        requireTrust();
        const given = input.cwd ?? "";
        const cwd = typeof given === "string" ? resolve(requireFolder(editor), given) : given;
        const text = await client.call(name, { ...input, cwd }, signalOf(token)).finally(() => editor.watch.refresh());
        return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
      },
    }),
  );
  return vscode.Disposable.from(...tools, client);
}

export function offerMcpServer({ runtime }: Editor): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  const provider = vscode.lm.registerMcpServerDefinitionProvider("goalShell.mcp", {
    onDidChangeMcpServerDefinitions: changed.event,
    async provideMcpServerDefinitions(): Promise<vscode.McpServerDefinition[]> {
      const folder = vscode.workspace.workspaceFolders?.[0];
      const wanted = vscode.workspace.getConfiguration("goalShell").get("mcpServer");
      if (!wanted || !vscode.workspace.isTrusted || folder === undefined) return [];
      const { command, args, env } = await runtime.program("goalctl", ["mcp"]);
      // The editor stores a definition, so it gets only the changes to the environment, never the person's secrets.
      const changes = Object.fromEntries(FOREIGN_VARIABLES.map((name) => [name, env[name] ?? null]));
      const server = new vscode.McpStdioServerDefinition("goal", command, args, changes, version);
      server.cwd = folder.uri;
      return [server];
    },
  });
  return vscode.Disposable.from(
    provider,
    changed,
    vscode.workspace.onDidGrantWorkspaceTrust(() => changed.fire()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("goalShell") && changed.fire()),
  );
}

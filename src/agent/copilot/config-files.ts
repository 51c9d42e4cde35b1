import { join } from "node:path";

/** The name of our MCP server. A plugin's server of the same name takes its place, so goal-shell starts only one. */
export const SERVER_NAME = "goal";

export interface HookFiles {
  hooksDir: string;
  hooks: string;
  /** The events that only VS Code's Local harness needs. */
  vscodeHooks: string;
}

export interface UserFiles extends HookFiles {
  settings: string[];
  mcpConfig: string;
  skill: string;
  agent: string;
  /** This folder holds goal-shell's runtime, the record of the install, and the flags that hooks test. */
  own: string;
}

export function userFiles(copilotHome: string): UserFiles {
  return {
    ...hookFilesIn(join(copilotHome, "hooks")),
    settings: [join(copilotHome, "settings.json"), join(copilotHome, "config.json")],
    mcpConfig: join(copilotHome, "mcp-config.json"),
    skill: join(copilotHome, "skills", "goal", "SKILL.md"),
    agent: join(copilotHome, "agents", "goal.agent.md"),
    own: join(copilotHome, "goal-shell"),
  };
}

export function repoFiles(root: string): HookFiles & { settings: string[] } {
  const settings = ["settings.json", "settings.local.json"].map((name) => join(root, ".github", "copilot", name));
  return { ...hookFilesIn(join(root, ".github", "hooks")), settings };
}

function hookFilesIn(hooksDir: string): HookFiles {
  return {
    hooksDir,
    hooks: join(hooksDir, "goal-shell.json"),
    vscodeHooks: join(hooksDir, "goal-shell-vscode.json"),
  };
}

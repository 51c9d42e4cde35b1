import { join } from "node:path";
import type { Sandbox } from "../support/sandbox";

export const SETTINGS_WITH_PREDECESSOR = `{
  // mine
  "hooks": {
    "sessionStart": [
      { "type": "command", "bash": "$HOME/.copilot/hooks/goal-context.sh", "timeoutSec": 5 }
    ],
    "agentStop": [
      { "type": "command", "bash": "say done" }, // keep
      { "type": "command", "bash": "~/.copilot/hooks/goal-context.sh" },
      { "matcher": "*", "hooks": [{ "command": "\\"/home/me/.copilot/hooks/goal-context.sh\\"" }] },
    ],
  },
}
`;

/** The files with which copilot-goal-system switches itself on. */
export function installPredecessor(sandbox: Sandbox) {
  const files = {
    "settings.json": SETTINGS_WITH_PREDECESSOR,
    "mcp-config.json": '{"mcpServers":{"goalSystem":{"command":"node"},"mine":{"command":"x"}}}',
    "skills/goal/SKILL.md": "Call goal_system_open.\n",
    "agents/goal-system.agent.md": "Goal System\n",
    "hooks/goal-system-vscode.json":
      '{"hooks":{"Stop":[{"command":"node ~/.copilot/extensions/goal-system/run.mjs"}]}}',
    "extensions/goal-system/extension.mjs": "\n",
    "extensions/goal-system/bin/goalctl.mjs": "\n",
    "copilot-instructions.md":
      "Mine.\n<!-- copilot-goal-system snippet start -->\nIts.\n<!-- copilot-goal-system snippet end -->\nAlso mine.\n",
  };
  for (const [path, text] of Object.entries(files)) sandbox.write(join(sandbox.copilotHome, path), text);
}

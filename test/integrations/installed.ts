import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Respond } from "../../src/demo/scripted-model";
import { viewOf } from "../../src/goal/view-of";
import { install } from "../../src/integrations/install/install";
import { listGoals } from "../../src/store/lookup";
import { REPOSITORY } from "../support/copilot-cache";
import { ANSWER_PROJECT } from "../support/goals";
import { createSandbox, type Sandbox } from "../support/sandbox";

export const BUNDLE = join(REPOSITORY, "dist");
export const NEW_GOAL = 'New goal: Make the answer 42 --check "sh check.sh"';

/** The answer project, with the built goalctl installed in its Copilot home. */
export function installedSandbox(target = "cli") {
  const sandbox = createSandbox(ANSWER_PROJECT);
  // Should an Inspector ever start from a hook, it must not be a Copilot, which would be online there.
  sandbox.env.GOAL_SHELL_COPILOT = "/bin/false";
  install({ env: sandbox.env, target, bundle: BUNDLE });
  return sandbox;
}

export const goalsOf = (sandbox: Sandbox) => listGoals(sandbox.goalHome).goals.map((goal) => viewOf(goal));

/** Gives bare Copilot one prompt. */
export async function prompt(sandbox: Sandbox, text: string, respond: Respond, args = ["--allow-all-tools"]) {
  const { requests } = await sandbox.startModel(respond);
  const { stdout } = await sandbox.runCopilot(["-p", text, ...args]);
  return { requests, shown: String(stdout).replace(/\s+/g, " "), goal: goalsOf(sandbox)[0] };
}

/** Every file and folder below `folder`, with its bytes. */
export function treeOf(folder: string) {
  const entries = readdirSync(folder, { recursive: true }).map(String).sort();
  const content = (path: string) => (statSync(path).isFile() ? readFileSync(path, "latin1") : null);
  return Object.fromEntries(entries.map((name) => [name, content(join(folder, name))]));
}

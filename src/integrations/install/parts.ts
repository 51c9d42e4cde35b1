import { existsSync } from "node:fs";
import agent from "../../../config/plugin/agent.md?raw";
import skill from "../../../config/plugin/skill.md?raw";
import steps from "../../../config/plugin/steps.md?raw";
import { repoFiles, userFiles } from "../../agent/copilot/config-files";
import { hooksFile, vscodeHooksFile } from "../../agent/copilot/hook-files";
import type { Target } from "./record";
import { launcherPath } from "./runtime";

/** A part is a file that `goalctl install` writes whole. */
export interface Part {
  label: string;
  path: string;
  text: string;
  targets: readonly Target[];
}

/** This text marks the installed skill and agent, since the person may have their own of the same name. */
export const OUR_MARK = "Written by `goalctl install`";

const WITH_HOOKS: readonly Target[] = ["cli", "vscode-chat"];

export function userParts(copilotHome: string, node: string): Part[] {
  const files = userFiles(copilotHome);
  const hasBash = process.platform === "win32" || existsSync("/bin/bash");
  const command = { node, script: launcherPath(files.own), copilotHome, flags: files.own, hasBash };
  const withSteps = (template: string): string => template.replace("{{steps}}", () => steps.trimEnd());
  return [
    { label: "Hooks", path: files.hooks, text: hooksFile(command), targets: WITH_HOOKS },
    { label: "Goal skill", path: files.skill, text: withSteps(skill), targets: WITH_HOOKS },
    { label: "VS Code hooks", path: files.vscodeHooks, text: vscodeHooksFile(command), targets: ["vscode-chat"] },
    { label: "Goal agent", path: files.agent, text: withSteps(agent), targets: ["vscode-chat"] },
  ];
}

export function repoParts(root: string): Part[] {
  const files = repoFiles(root);
  return [
    { label: "Repository hooks", path: files.hooks, text: hooksFile(), targets: WITH_HOOKS },
    { label: "Repository VS Code hooks", path: files.vscodeHooks, text: vscodeHooksFile(), targets: ["vscode-chat"] },
  ];
}

export function isNeeded(part: Part, targets: readonly Target[]): boolean {
  return part.targets.some((target) => targets.includes(target));
}

/** Line ends are ignored, since git may have changed them. */
export function isCurrent(part: Part, content: Buffer | undefined): boolean {
  return content?.toString().replaceAll("\r\n", "\n") === part.text.replaceAll("\r\n", "\n");
}

/** The hook files are named after goal-shell, but a skill or an agent called goal may be the person's own. */
export function isForeign(part: Part, content: Buffer | undefined): boolean {
  return content !== undefined && part.text.includes(OUR_MARK) && !content.includes(OUR_MARK);
}

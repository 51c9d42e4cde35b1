// The hook files that `goalctl install` writes. Copilot CLI and both of VS Code's harnesses read every file in a hooks
// folder and run every entry, so each event is registered once, and the payload's form shows which of them called.
import { join } from "node:path";
import { posixWord, powershellWord } from "../../process/quoting";

/** A flag is a folder that exists only while a session needs certain hooks. Without it those hooks exit at once. */
export type Flag = "turns" | "brakes";

export interface InstalledCommand {
  node: string;
  script: string;
  copilotHome: string;
  flags: string;
  /** Without /bin/bash, Copilot cannot run a hook's command line, and must be given a program. */
  hasBash: boolean;
}

interface Entry {
  event: string;
  matcher?: string;
  flag?: Flag;
  /** The hook may have to wait for the checks, so it gets a long timeout. */
  long?: true;
}

const DAY_SECONDS = 86_400;
const BRIEF_SECONDS = 60;

const ENTRIES: readonly Entry[] = [
  { event: "userPromptSubmitted", long: true },
  { event: "agentStop", long: true },
  { event: "preToolUse", matcher: "task_complete|.*goal_system_[a-z]+", long: true },
  { event: "preToolUse", flag: "brakes" },
  { event: "permissionRequest", flag: "turns" },
  { event: "postToolUse", flag: "turns" },
  { event: "postToolUseFailure", flag: "turns" },
  { event: "sessionEnd", flag: "turns" },
];

/** The Local harness has no transcript that we can read, so we learn of these events through hooks. */
const VSCODE_EVENTS = ["PreCompact", "SubagentStart", "SubagentStop"];

/** With no `installed`, the file is for a repository: it runs the `goalctl` on PATH, if there is one. */
export function hooksFile(installed?: InstalledCommand): string {
  const hooks: Record<string, object[]> = {};
  for (const entry of ENTRIES) {
    const { event, matcher, flag, long } = entry;
    if (installed === undefined && flag === "brakes") continue;
    const command = installed?.hasBash === false ? programForm(entry, installed) : shellForm(entry, installed);
    const timeoutSec = long ? DAY_SECONDS : BRIEF_SECONDS;
    hooks[event] = [...(hooks[event] ?? []), { type: "command", matcher, ...command, timeoutSec }];
  }
  return `${JSON.stringify({ version: 1, hooks }, null, 2)}\n`;
}

export function vscodeHooksFile(installed?: InstalledCommand): string {
  const hooks = VSCODE_EVENTS.map((event) => {
    const { bash, powershell } = shellForm({ event, flag: "turns" }, installed);
    return [event, [{ type: "command", command: bash, windows: powershell, timeout: BRIEF_SECONDS }]];
  });
  return `${JSON.stringify({ version: 1, hooks: Object.fromEntries(hooks) }, null, 2)}\n`;
}

// A hook that fails denies its tool, so every form ends with `exit 0`, even if Node or the runtime is gone.
function shellForm(entry: Entry, installed: InstalledCommand | undefined): { bash: string; powershell: string } {
  return { bash: posixLine(entry, installed, []), powershell: powershellLine(entry, installed) };
}

/** Copilot shows a hook's notices only for a command line. A program's notices would make its answer unreadable. */
function programForm(entry: Entry, installed: InstalledCommand): object {
  return { exec: "/bin/sh", args: ["-c", posixLine(entry, installed, ["--no-notices"])] };
}

function posixLine({ event, flag }: Entry, installed: InstalledCommand | undefined, extra: string[]): string {
  const aside = '[ -z "$GOAL_SHELL_SOCKET" ]';
  const words = ["hook", event, ...extra].join(" ");
  if (installed === undefined) {
    const gate = flag ? ` && [ -d "\${COPILOT_HOME:-$HOME/.copilot}/goal-shell/${flag}" ]` : "";
    return `${aside}${gate} && goalctl ${words} --repo 2>/dev/null; exit 0`;
  }
  const { node, script, copilotHome, flags } = installed;
  const gate = flag ? ` && [ -d ${posixWord(join(flags, flag))} ]` : "";
  // A version manager may since have removed the Node that we were installed with.
  const program = `n=${posixWord(node)}; [ -x "$n" ] || n=node`;
  return `${program}; ${aside}${gate} && COPILOT_HOME=${posixWord(copilotHome)} "$n" ${posixWord(script)} ${words} 2>/dev/null; exit 0`;
}

function powershellLine({ event, flag }: Entry, installed: InstalledCommand | undefined): string {
  const gate = installed && flag ? ` -and (Test-Path -LiteralPath ${powershellWord(join(installed.flags, flag))})` : "";
  const run = installed
    ? `$env:COPILOT_HOME = ${powershellWord(installed.copilotHome)}; & ${powershellWord(installed.node)} ${powershellWord(installed.script)} hook ${event}`
    : `goalctl hook ${event} --repo`;
  return `if ((-not $env:GOAL_SHELL_SOCKET)${gate}) { try { ${run} 2>$null } catch {} }; exit 0`;
}

import { CWD } from "./flags";
import type { Flag, Verb } from "./verb";

const TARGETS = { names: ["--target"], value: "NAME", choices: ["cli", "mcp", "vscode-chat", "all"] } as const;
const HOME: Flag = { names: ["--home"], value: "DIR", description: "Use DIR/.copilot, unless COPILOT_HOME is set" };
const CHANGING: readonly Flag[] = [
  { names: ["--repo"], description: "This repository's committed hooks, in place of your own config" },
  { names: ["--dry-run"], description: "List the changes, and make none" },
  HOME,
  CWD,
];

export const SET_UP_VERBS: readonly Verb[] = [
  {
    name: "install",
    group: "Set up",
    summary: "Give plain Copilot, or VS Code, the goal hooks and tools",
    flags: [
      { ...TARGETS, description: "What to install for; cli by default" },
      { names: ["--replace-predecessor"], description: "Switch copilot-goal-system off, keeping backups" },
      ...CHANGING,
    ],
    examples: ["install", "install --target all --replace-predecessor", "install --repo --dry-run"],
    load: async () => (await import("./verbs/install")).setUp,
  },
  {
    name: "uninstall",
    group: "Set up",
    summary: "Take out what install put in; goals are kept",
    flags: [{ ...TARGETS, description: "What to take out; all by default" }, ...CHANGING],
    examples: ["uninstall", "uninstall --target vscode-chat"],
    load: async () => (await import("./verbs/install")).setUp,
  },
  {
    name: "doctor",
    group: "Set up",
    summary: "Check the set-up, and run a tiny goal through your Copilot, offline",
    flags: [
      { ...TARGETS, description: "What must be installed; by default, whatever is" },
      { names: ["--notify"], description: "Only send a test to the open goal's or the config's --notify-url" },
      { names: ["--quick"], description: "Skip the trial goals" },
      HOME,
      CWD,
    ],
    examples: ["doctor", "doctor --target all --json"],
    load: async () => (await import("./verbs/doctor")).doctor,
  },
  {
    name: "hook",
    group: "Set up",
    summary: "Answer one of Copilot's or VS Code's hooks, from its payload on stdin",
    operands: "[event]",
    flags: [{ names: ["--repo"], description: "Stand aside if you have the hooks installed yourself" }],
    examples: ["hook agentStop < payload.json"],
    load: async () => (await import("./verbs/hook")).hook,
  },
];

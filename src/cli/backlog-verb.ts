import { CWD, FORCE, GOAL_FILE } from "./flags";
import type { Flag, Verb } from "./verb";
import { BACKLOG_ACTIONS } from "./verbs/backlog/flags";

const RUNNING_FLAGS: readonly Flag[] = [
  {
    names: ["--branch"],
    value: "NAME",
    fallback: "goals/FILE",
    description: "The branch that finished items are committed to",
  },
  { names: ["--jobs"], value: "N", fallback: "1", description: "Items that run side by side" },
  { names: ["--total-credits"], value: "N", description: "Stop after this many credits, over all items and runs" },
  { names: ["--total-time"], value: "DURATION", description: "Stop after this much running time, over all runs" },
  { names: ["--accept-checks"], description: "Run the commands that the list gives as checks" },
];

export const PLAN_VERB: Verb = {
  name: "plan",
  group: "Run",
  summary: "Have a list of goals written for an objective, and run it if asked",
  operands: "[objective]",
  flags: [
    { ...GOAL_FILE, description: "Plan from this document, such as a spec, an issue or notes" },
    { names: ["--out"], value: "PATH", fallback: "plan.md", description: "The new file to write the plan to" },
    { names: ["--run"], description: "Run the plan at once, as backlog run would" },
    ...RUNNING_FLAGS,
    { names: ["--background"], description: "With --run: keep it running in the background" },
    FORCE,
    CWD,
  ],
  goalFlags: true,
  copilotFlags: true,
  examples: [
    'plan "Add CSV export, with docs and a flag"',
    'plan --goal-file spec.md --run --check "npm test" -- --allow-all-tools',
  ],
  load: async () => (await import("./verbs/plan")).plan,
};

export const BACKLOG_VERB: Verb = {
  name: "backlog",
  group: "Run",
  summary: "Work through a list of goals: run it, review it, merge it",
  operands: "<command> [file-or-item] [note...]",
  words: BACKLOG_ACTIONS,
  flags: [
    ...RUNNING_FLAGS,
    { names: ["--forget"], description: "Do not take the flags of the last run" },
    { names: ["--dry-run"], description: "Show the list as it is understood, and start nothing" },
    { names: ["--background"], description: "Keep it running in the background" },
    { names: ["--results"], value: "DIR", description: "For export and import: the folder of finished items" },
    {
      names: ["--item"],
      value: "KEY",
      description: "The item to export, in place of the branch, or to import the needs of",
    },
    { names: ["--note"], value: "TEXT", description: "For approve: a remark for the receipt" },
    { names: ["--keep-tests"], description: "For reject: accept the changed tests, and send back the rest" },
    { names: ["--squash"], description: "For merge: make one commit of all the items" },
    { names: ["--to-agent"], description: "For merge: add an item that resolves the conflicts" },
    FORCE,
    CWD,
  ],
  goalFlags: true,
  copilotFlags: true,
  examples: [
    'backlog run night.md --check "npm test" --total-credits 200 -- --allow-all-tools',
    "backlog show 2",
    'backlog reject 2 "Round to whole cents"',
    "backlog merge",
  ],
  load: async () => (await import("./verbs/backlog/backlog")).backlog,
};

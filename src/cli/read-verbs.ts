import { CWD, INHERITED, WHICH } from "./flags";
import type { Verb } from "./verb";

export const READ_VERBS: readonly Verb[] = [
  {
    name: "status",
    group: "Read",
    summary: "Show where the goal or the backlog stands",
    flags: [{ names: ["--watch"], description: "Follow the goal until it stops, and exit as run would" }, ...INHERITED],
    inherited: true,
    examples: ["status", "status --json", "status --watch"],
    load: async () => (await import("./verbs/status")).status,
  },
  {
    name: "list",
    group: "Read",
    summary: "List the backlogs and the goals, newest first",
    flags: [
      { names: ["--here"], description: "Only those of this folder" },
      { names: ["--open"], description: "Only those that are not complete or cancelled" },
      CWD,
    ],
    examples: ["list", "list --here --open"],
    load: async () => (await import("./verbs/list")).list,
  },
  {
    name: "log",
    group: "Read",
    summary: "Show each pass and the agent's progress notes, with their cost",
    flags: [
      { names: ["--checks"], description: "Print each check's latest output instead" },
      { names: ["--baseline"], description: "Print each check's output from before the work instead" },
      ...WHICH,
    ],
    examples: ["log", "log --checks"],
    load: async () => (await import("./verbs/log")).log,
  },
  {
    name: "diff",
    group: "Read",
    summary: "Show what changed since the goal began, tests and their settings first",
    flags: [
      { names: ["--pass"], value: "N", description: "Only what that pass changed" },
      { names: ["--since-review"], description: "Only what changed since you last sent the work back" },
      { names: ["--name-status"], description: "Only the files' names, and how each changed" },
      { names: ["--patch"], description: "The whole change, for git apply; only known secrets are masked" },
      ...WHICH,
    ],
    examples: ["diff", "diff --pass 2 --name-status"],
    load: async () => (await import("./verbs/diff")).diff,
  },
  {
    name: "receipt",
    group: "Read",
    summary: "Print the proof as Markdown for a pull request",
    flags: WHICH,
    examples: ["receipt > proof.md", "receipt --json"],
    load: async () => (await import("./verbs/receipt")).receipt,
  },
  {
    name: "prove",
    group: "Run",
    summary: "Judge any branch or uncommitted change by its tests, with no agent",
    flags: [
      {
        names: ["--base"],
        value: "REF",
        fallback: "the default branch",
        description: "The change starts where the head left this",
      },
      { names: ["--head"], value: "REF", fallback: "the working files", description: "The change ends here" },
      { names: ["--diff"], description: "Also print the diff, with the lines to read marked" },
      CWD,
    ],
    goalFlags: true,
    examples: ['prove --check "npm test"', "prove --detect-checks --base HEAD~1 --head HEAD --diff"],
    load: async () => (await import("./verbs/prove/prove")).prove,
  },
  {
    name: "verify",
    group: "Read",
    summary: "Say whether the proof holds on today's files; exit 1 if not",
    flags: WHICH,
    examples: ["verify && git push"],
    load: async () => (await import("./verbs/verify")).verify,
  },
];

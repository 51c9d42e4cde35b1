import { CWD, OBJECTIVE, WHICH } from "./flags";
import type { Verb } from "./verb";

const deciding = { group: "Decide", flags: WHICH, load: async () => (await import("./verbs/decide")).decide } as const;

export const DECIDE_VERBS: readonly Verb[] = [
  {
    name: "commit",
    group: "Decide",
    summary: "Commit a complete goal's change, and nothing else, on the current branch",
    flags: [
      { names: ["--message", "-m"], value: "TEXT", description: "The subject line, in place of the objective" },
      { names: ["--force"], description: "Commit although the committed files do not pass by themselves" },
      ...WHICH,
    ],
    examples: ["commit", 'commit -m "Parse CRLF line ends"'],
    load: async () => (await import("./verbs/commit")).commit,
  },
  { ...deciding, name: "pause", summary: "Send nothing more to the agent", examples: ["pause"] },
  { ...deciding, name: "resume", summary: "Go on with a goal that has stopped", examples: ["resume"] },
  {
    ...deciding,
    name: "set",
    summary: "Change the objective, a check or a limit",
    operands: "[name] [value...]",
    flags: [OBJECTIVE, ...WHICH],
    goalFlags: true,
    examples: [
      "set max-credits 80",
      'set objective "Handle CRLF and a BOM"',
      'set --check "npm test" --check "npm run e2e"',
      "set guard none",
    ],
  },
  {
    ...deciding,
    name: "tell",
    summary: "Add your words to the goal; on a blocked goal they are the answer",
    operands: "<text...>",
    examples: ['tell "Return null instead of throwing"'],
  },
  {
    ...deciding,
    name: "approve",
    summary: "Accept the work as complete, with or without proof",
    flags: [{ names: ["--note"], value: "TEXT", description: "A remark for the receipt" }, ...WHICH],
    examples: ["approve", 'approve --note "Tried it on staging"'],
  },
  {
    ...deciding,
    name: "reject",
    summary: "Send the work back with a note",
    operands: "<note...>",
    flags: [{ names: ["--keep-tests"], description: "Accept the changed tests, and send back the rest" }, ...WHICH],
    examples: ['reject "Keep the old test; fix the parser"', 'reject --keep-tests "Add a changelog entry"'],
  },
  {
    name: "restore",
    group: "Decide",
    summary: "Put the working files back as they were after an earlier pass",
    flags: [
      { names: ["--pass"], value: "N", description: "As they were after that pass; 0 is before any work" },
      { names: ["--best"], description: "As they were when the checks did best" },
      { names: ["--undo"], description: "As they were before the last restore" },
      { names: ["--dry-run"], description: "Only show the diff" },
      ...WHICH,
    ],
    examples: ["restore --best --dry-run", "restore --pass 0", "restore --undo"],
    load: async () => (await import("./verbs/restore")).restore,
  },
  {
    name: "trust",
    group: "Decide",
    summary: "Let this project's config run commands, until it changes",
    flags: [
      { names: ["--dry-run"], description: "Only show what it asks for" },
      { names: ["--revoke"], description: "Stop trusting it" },
      CWD,
    ],
    examples: ["trust --dry-run", "trust", "trust --revoke"],
    load: async () => (await import("./verbs/trust")).trust,
  },
  {
    name: "reattach",
    group: "Decide",
    summary: "Bring an open goal to the folder where its project has moved",
    flags: [{ names: ["--id"], value: "ID", description: "The goal, if several have lost their folder" }, CWD],
    examples: ["reattach"],
    load: async () => (await import("./verbs/reattach")).reattach,
  },
  {
    name: "prune",
    group: "Decide",
    summary: "Remove closed goals and finished backlogs, with their logs and saved copies of files",
    flags: [
      { names: ["--older-than"], value: "DURATION", description: "How long ago they were closed (default: 30d)" },
      { names: ["--dry-run"], description: "Only show what would be removed" },
    ],
    examples: ["prune --dry-run", "prune --older-than 7d"],
    load: async () => (await import("./verbs/prune")).prune,
  },
];

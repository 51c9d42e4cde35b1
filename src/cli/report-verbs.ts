import { FORCE, GOAL_FILE, REPORT } from "./flags";
import type { Verb } from "./verb";

const reporting = {
  group: "Report",
  flags: REPORT,
  inherited: true,
  load: async () => (await import("./verbs/report")).report,
} as const;

export const REPORT_VERBS: readonly Verb[] = [
  {
    ...reporting,
    name: "open",
    summary: "Open a goal and run its checks once, without starting Copilot",
    operands: "[objective]",
    flags: [GOAL_FILE, FORCE, ...REPORT],
    goalFlags: true,
    examples: [
      'open "Make the importer handle CRLF" --check "npm test"',
      "open --goal-file goal.md --replace-existing",
    ],
  },
  {
    ...reporting,
    name: "checkpoint",
    summary: "Save progress; a draft becomes active",
    examples: ['checkpoint --done "Split on CRLF" --next "Quoted line breaks"', "checkpoint --stdin < progress.json"],
  },
  {
    ...reporting,
    name: "update",
    summary: "Save progress; a draft stays a draft",
    examples: ['update --issue "A BOM breaks the header"'],
  },
  {
    ...reporting,
    name: "finish",
    summary: "Say that the goal is done, and have that checked",
    examples: ['finish --summary "The parser splits on CRLF" --inspection "Read src/parse.js"'],
  },
  {
    ...reporting,
    name: "block",
    summary: "Stop on something that only a person can fix",
    examples: ['block --blocker "Run az login first"'],
  },
  { ...reporting, name: "cancel", summary: "Give the goal up", examples: ['cancel --summary "No longer needed"'] },
  {
    ...reporting,
    name: "close",
    summary: "Finish, block or cancel, as --status says",
    examples: ["close --status cancelled"],
  },
];

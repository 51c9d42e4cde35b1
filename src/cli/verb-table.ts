import { BACKLOG_VERB } from "./backlog-verb";
import { CWD, FORCE, GOAL_FILE, INHERITED, OBJECTIVE, REPORT, WHICH } from "./flags";
import { SET_UP_VERBS } from "./set-up-verbs";
import type { Verb } from "./verb";

const reporting = {
  group: "Report",
  flags: REPORT,
  inherited: true,
  load: async () => (await import("./verbs/report")).report,
} as const;
const deciding = { group: "Decide", flags: WHICH, load: async () => (await import("./verbs/decide")).decide } as const;

/**
 * To add a `goalctl` verb, add a row here and a file in verbs/. Each loads lazily, so `status` pays for no other verb.
 */
export const VERBS: readonly Verb[] = [
  {
    name: "run",
    group: "Run",
    summary: "Run a goal with no screen, to its outcome",
    operands: "[objective]",
    flags: [GOAL_FILE, FORCE, { names: ["--background"], description: "Return once it is under way" }, ...WHICH],
    goalFlags: true,
    copilotFlags: true,
    examples: ['run "Make the tests pass" --check "npm test" -- --allow-all-tools', "run --max-passes 80"],
    load: async () => {
      const { run } = await import("./verbs/run");
      return ({ flags, operands, options, copilotArgs, json, env }) =>
        run({ ...(flags as object), objective: operands[0], options, copilotArgs, json }, env);
    },
  },
  BACKLOG_VERB,
  {
    name: "wait",
    group: "Run",
    summary: "Wait until the goal stops, and exit as run would have",
    flags: WHICH,
    examples: ["wait", "wait --json"],
    load: async () => (await import("./verbs/wait")).wait,
  },
  {
    name: "attach",
    group: "Run",
    summary: "Show a shell that was started with --keep-running in this terminal",
    operands: "[number]",
    flags: [
      { names: ["--list"], description: "List the kept shells, with their numbers" },
      { names: ["--id"], value: "ID", description: "The shell that shows this goal" },
      CWD,
    ],
    examples: ["attach", "attach --list"],
    load: async () => (await import("./verbs/attach")).attach,
  },
  {
    name: "workflow",
    group: "Run",
    summary: "Print or write a GitHub Actions workflow for a goal",
    operands: "[objective...]",
    flags: [
      { ...GOAL_FILE, repeatable: true },
      { names: ["--triage"], description: "Triage flaky tests into one issue, in place of a goal" },
      { names: ["--schedule"], value: "WHEN", description: "hourly, nightly, weekly or a cron line; else on demand" },
      { names: ["--install"], value: "SOURCE", description: "A tarball or git URL to install goal-shell from" },
      { names: ["--setup"], value: "CMD", repeatable: true, description: "Prepares the project, such as npm ci" },
      { names: ["--runners"], value: "N", description: "Machines that try each goal, sharing its credits" },
      { names: ["--auth"], value: "HOW", choices: ["secret", "github-token"], description: "How Copilot signs in" },
      { names: ["--label"], value: "NAME", description: "The triage issue's label; by default flaky" },
      { names: ["--name"], value: "NAME", description: "The workflow's name, and its file's" },
      { names: ["--write"], description: "Write it to .github/workflows/" },
      { names: ["--force"], description: "With --write: replace a file that differs" },
      { names: ["--id"], value: "ID", description: "Take the objective and terms of this goal" },
      CWD,
    ],
    goalFlags: true,
    copilotFlags: true,
    examples: [
      'workflow "Make the tests pass" --check "npm test" --setup "npm ci" --schedule nightly -- --allow-all-tools',
      'workflow --triage --check "npm test" --setup "npm ci" --write',
    ],
    load: async () => (await import("./verbs/workflow")).workflow,
  },
  {
    name: "trail",
    group: "Run",
    summary: "Make the commits that a --commit trail lacks, and print its squash command",
    flags: WHICH,
    examples: ["trail"],
    load: async () => (await import("./verbs/trail")).trail,
  },
  {
    name: "status",
    group: "Read",
    summary: "Show the goal",
    flags: [{ names: ["--watch"], description: "Follow the goal until it stops, and exit as run would" }, ...INHERITED],
    inherited: true,
    examples: ["status", "status --json", "status --watch"],
    load: async () => (await import("./verbs/status")).status,
  },
  {
    name: "list",
    group: "Read",
    summary: "List the goals, newest first",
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
    summary: "Show the passes and checkpoints, with their cost",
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
    summary: "Show what changed since the baseline, protected files first",
    flags: [
      { names: ["--pass"], value: "N", description: "Only what that pass changed" },
      { names: ["--since-review"], description: "Only what changed since you last sent the work back" },
      { names: ["--name-status"], description: "Only the files' names, and how each changed" },
      { names: ["--patch"], description: "The whole change, unredacted, for git apply" },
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
    name: "verify",
    group: "Read",
    summary: "Say whether the proof holds on today's files; exit 1 if not",
    flags: WHICH,
    examples: ["verify && git push"],
    load: async () => (await import("./verbs/verify")).verify,
  },
  {
    ...reporting,
    name: "open",
    summary: "Open a goal and take its baseline",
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
    summary: "Claim that the goal is done, and have it audited",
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
    summary: "Complete the goal on your word",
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
    summary: "Remove closed goals, with their snapshots and logs",
    flags: [
      { names: ["--older-than"], value: "DURATION", description: "How long ago they were closed (default: 30d)" },
      { names: ["--dry-run"], description: "Only show what would be removed" },
    ],
    examples: ["prune --dry-run", "prune --older-than 7d"],
    load: async () => (await import("./verbs/prune")).prune,
  },
  ...SET_UP_VERBS,
  {
    name: "mcp",
    group: "Set up",
    summary: "Serve the goal tools over stdio to an MCP client",
    flags: [
      {
        names: ["--tools"],
        value: "SET",
        choices: ["full", "lean", "simple"],
        description: "Eight tools (the default), the same with short schemas, or three",
      },
      { names: ["--always"], description: "Serve them even inside a Copilot that goal-shell started" },
      CWD,
    ],
    examples: ["mcp", "mcp --tools simple"],
    load: async () => (await import("./verbs/mcp")).mcp,
  },
  {
    name: "completion",
    group: "Set up",
    summary: "Print a completion script for bash, zsh or fish",
    operands: "<shell>",
    words: ["bash", "zsh", "fish"],
    examples: [
      "completion bash > ~/.local/share/bash-completion/completions/goalctl",
      'completion zsh > "$fpath[1]/_goalctl"',
      "completion fish > ~/.config/fish/completions/goalctl.fish",
    ],
    load: async () => {
      const { completion } = await import("./verbs/completion");
      return (invocation) => completion(invocation, VERBS);
    },
  },
];

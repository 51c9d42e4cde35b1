import { BACKLOG_VERB, PLAN_VERB } from "./backlog-verb";
import { CWD, FORCE, GOAL_FILE, WHICH } from "./flags";
import type { Verb } from "./verb";

export const RUN_VERBS: readonly Verb[] = [
  {
    name: "run",
    group: "Run",
    summary: "Run a goal without the interactive screen, until it is done or stops",
    operands: "[objective]",
    flags: [GOAL_FILE, FORCE, { names: ["--background"], description: "Keep it running in the background" }, ...WHICH],
    goalFlags: true,
    copilotFlags: true,
    examples: ['run "Make the tests pass" --check "npm test" -- --allow-all-tools', "run --max-passes 80"],
    load: async () => {
      const { run } = await import("./verbs/run");
      return ({ flags, operands, options, copilotArgs, json, env }) =>
        run({ ...(flags as object), objective: operands[0], options, copilotArgs, json }, env);
    },
  },
  PLAN_VERB,
  BACKLOG_VERB,
  {
    name: "wait",
    group: "Run",
    summary: "Wait until the goal or the backlog stops, and exit as run would have",
    flags: WHICH,
    examples: ["wait", "wait --json"],
    load: async () => (await import("./verbs/wait")).wait,
  },
  {
    name: "attach",
    group: "Run",
    summary: "Return to a goal-shell that was started with --keep-running",
    operands: "[number]",
    flags: [
      { names: ["--list"], description: "List the shells that are still running, with their numbers" },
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
      { names: ["--backlog"], value: "FILE", description: "A job for each item of this list, and a pull request" },
      { names: ["--accept-checks"], description: "With --backlog: run the commands that the list gives as checks" },
      { names: ["--total-credits"], value: "N", description: "With --backlog: credits that the items share equally" },
      { names: ["--total-time"], value: "DURATION", description: "With --backlog: time that the items share equally" },
      { names: ["--prove"], description: "Run goalctl prove on each pull request, in place of a goal" },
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
      { names: ["--id"], value: "ID", description: "Take the objective and settings of this goal" },
      CWD,
    ],
    goalFlags: true,
    copilotFlags: true,
    examples: [
      'workflow "Make the tests pass" --check "npm test" --setup "npm ci" --schedule nightly -- --allow-all-tools',
      'workflow --prove --check "npm test" --setup "npm ci" --install github:you/goal-shell --write',
      'workflow --triage --check "npm test" --setup "npm ci" --write',
    ],
    load: async () => (await import("./verbs/workflow")).workflow,
  },
  {
    name: "trail",
    group: "Run",
    summary: "After a run with --commit, make any missing commits and show how to squash them",
    flags: [{ names: ["--force"], description: "Accept commits that do not pass by themselves" }, ...WHICH],
    examples: ["trail"],
    load: async () => (await import("./verbs/trail")).trail,
  },
];

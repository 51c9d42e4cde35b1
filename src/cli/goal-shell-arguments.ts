import { takesValue } from "../agent/copilot/arguments";
import { takeGoalFlags } from "../config/goal-options";
import { UsageError } from "../goal/errors";
import type { GoalOptions } from "../goal/settings";

/** A `goal-shell` command line is split into goal-shell's arguments and Copilot's. */
export interface ShellArguments {
  options: GoalOptions;
  objective?: string;
  goalFile?: string;
  theme?: string;
  demo?: boolean;
  keepRunning?: boolean;
  /** The list's path. It is empty for the demo's own list. */
  backlog?: string;
  branch?: string;
  jobs?: string;
  totalCredits?: string;
  totalTime?: string;
  acceptChecks?: boolean;
  copilotArgs: string[];
}

type Extra = "objective" | "goalFile" | "theme" | "backlog" | "branch" | "jobs" | "totalCredits" | "totalTime";

const EXTRAS: ReadonlyMap<string, { key: Extra; valueName: string }> = new Map([
  ["--goal", { key: "objective", valueName: "TEXT" }],
  ["--goal-file", { key: "goalFile", valueName: "PATH" }],
  ["--theme", { key: "theme", valueName: "NAME" }],
]);

/** Without `--backlog` these are left to Copilot. */
const BACKLOG_EXTRAS: typeof EXTRAS = new Map([
  ["--backlog", { key: "backlog", valueName: "FILE" }],
  ["--branch", { key: "branch", valueName: "NAME" }],
  ["--jobs", { key: "jobs", valueName: "N" }],
  ["--total-credits", { key: "totalCredits", valueName: "N" }],
  ["--total-time", { key: "totalTime", valueName: "DURATION" }],
]);

export function readShellArguments(argv: readonly string[]): ShellArguments {
  const hasBacklog = argv.some((word) => /^--backlog(=|$)/.test(word));
  const extras = hasBacklog ? new Map([...EXTRAS, ...BACKLOG_EXTRAS]) : EXTRAS;
  const { options, rest } = takeGoalFlags(argv, {
    takesValue: (flag) => (extras.has(flag) && flag !== "--backlog") || takesValue(flag),
  });
  const parsed: ShellArguments = { options, copilotArgs: [] };
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === "--demo") {
      parsed.demo = true;
      continue;
    }
    if (word === "--accept-checks" && hasBacklog) {
      parsed.acceptChecks = true;
      continue;
    }
    if (word === "--backlog" && argv.includes("--demo")) {
      parsed.backlog = "";
      continue;
    }
    if (word === "--keep-running" || word === "--no-keep-running") {
      parsed.keepRunning = word === "--keep-running";
      continue;
    }
    const [, name = word, attached] = /^(--[^=]+)=(.*)$/s.exec(word) ?? [];
    const extra = extras.get(name);
    if (extra === undefined) {
      const belonging = word === "--" ? rest.length : Number(takesValue(word));
      parsed.copilotArgs.push(word, ...rest.splice(0, belonging));
      continue;
    }
    const value = attached ?? rest.shift() ?? "";
    if (value.trim() === "" || (attached === undefined && /^--[\w-]*(=|$)/.test(value))) {
      throw new UsageError(`${name} needs a value: ${name} ${extra.valueName}.`);
    }
    parsed[extra.key] = value;
  }
  if (parsed.objective !== undefined && parsed.goalFile !== undefined) {
    throw new UsageError("Give --goal or --goal-file, not both.");
  }
  if (parsed.backlog !== undefined && (parsed.objective ?? parsed.goalFile) !== undefined) {
    throw new UsageError("Give --backlog or one goal, not both. In the shell, /goal next adds a goal to the backlog.");
  }
  return parsed;
}

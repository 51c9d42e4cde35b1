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
  copilotArgs: string[];
}

type Extra = "objective" | "goalFile" | "theme";

const EXTRAS: ReadonlyMap<string, { key: Extra; valueName: string }> = new Map([
  ["--goal", { key: "objective", valueName: "TEXT" }],
  ["--goal-file", { key: "goalFile", valueName: "PATH" }],
  ["--theme", { key: "theme", valueName: "NAME" }],
]);

export function readShellArguments(argv: readonly string[]): ShellArguments {
  const { options, rest } = takeGoalFlags(argv, { takesValue: (flag) => EXTRAS.has(flag) || takesValue(flag) });
  const parsed: ShellArguments = { options, copilotArgs: [] };
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === "--demo") {
      parsed.demo = true;
      continue;
    }
    if (word === "--keep-running" || word === "--no-keep-running") {
      parsed.keepRunning = word === "--keep-running";
      continue;
    }
    const [, name = word, attached] = /^(--[^=]+)=(.*)$/s.exec(word) ?? [];
    const extra = EXTRAS.get(name);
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
  return parsed;
}

import type { GoalOptions } from "../goal/settings";

export interface Flag {
  /** The first name is shown in help, and the others are aliases. */
  names: readonly string[];
  /** The value is stored in `flags` under this key. The default is the flag's name in camelCase. */
  key?: string;
  /** Help shows this word for the value, and a switch has none. `PATH` and `DIR` complete as files and folders. */
  value?: string;
  repeatable?: boolean;
  choices?: readonly string[];
  fallback?: string;
  description: string;
}

/** Parsing, help and completion are all made from a table of these. */
export interface Verb {
  name: string;
  group: "Run" | "Read" | "Report" | "Decide" | "Set up";
  summary: string;
  /** Operands are written as in a usage line, such as `[objective]` or `<note...>`. */
  operands?: string;
  words?: readonly string[];
  /** Every verb also has `--json` and `--help`. */
  flags?: readonly Flag[];
  goalFlags?: true;
  copilotFlags?: true;
  /** The verb comes from copilot-goal-system, whose scripts expect every failure to exit 1. */
  inherited?: true;
  examples?: readonly string[];
  /** Imports the code only when the verb is used. The action resolves with the exit code. */
  load(): Promise<(invocation: Invocation<never>) => Promise<number> | number>;
}

/** In `flags`, a value is a string, a list if the flag is repeatable, or `true` for a switch. */
export interface Invocation<Flags extends object = Record<string, unknown>> {
  verb: string;
  operands: string[];
  flags: Flags;
  options: GoalOptions;
  copilotArgs: string[];
  json: boolean;
  env: NodeJS.ProcessEnv;
}

export const COMMON_FLAGS: readonly Flag[] = [{ names: ["--json"], description: "Print one JSON object" }];

export function keyOf({ key, names }: Flag): string {
  return key ?? (names[0] ?? "").replace(/^--?/, "").replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
}

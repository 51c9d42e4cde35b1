import type { GoalOptions } from "../goal/settings";

export type OptionKey = keyof GoalOptions;
export type OptionKind =
  "list" | "count" | "amount" | "duration" | "choice" | "switch" | "name" | "command" | "target" | "url";

export interface GoalFlag {
  /** The flag is spelt as on the command line, such as `--max-passes`. */
  flag: string;
  key: OptionKey;
  kind: OptionKind;
  /** Help shows this word for the value, such as `N`. It is null for a switch. */
  valueName: string | null;
  repeatable: boolean;
  description: string;
  defaultText: string;
}

type Row = [kind: OptionKind, valueName: string | null, defaultText: string, description: string];

const ROWS: Record<OptionKey, Row> = {
  check: ["list", "CMD", "none", "Must exit 0; going from red to green proves the goal"],
  guard: ["list", "CMD", "none", "Must exit 0; proves nothing"],
  hiddenCheck: ["list", "CMD", "none", "A check that runs only at a claim, and that the agent is never shown"],
  detectChecks: ["switch", null, "off", "Take the checks and guards that are detected in the project"],
  allowFailing: ["list", "TEXT", "none", "Tests with this in their name or file may stay red if they were; * for all"],
  minBasis: ["choice", "proved|tested|inspected", "inspected", "The weakest basis that completes the goal without you"],
  measure: ["command", "CMD", "none", "Prints a number last, which must reach the target"],
  target: ["target", "T", "none", "For the measure: <=120, >=90, or -50%, +10% from the baseline"],
  repeat: ["count", "N", "1", "Green runs in a row that each check needs"],
  checkTimeout: ["duration", "DURATION", "15m", "Time limit for one run of a check"],
  require: ["list", "TEXT", "none", "An acceptance criterion"],
  paths: ["list", "GLOB", "everywhere", "Where the agent should edit; edits outside it need review"],
  protect: ["list", "GLOB", "detected", "Add to the protected files"],
  allowEdits: ["list", "GLOB", "none", "Take from the protected files"],
  inspector: ["choice", "auto|always|never", "auto", "When a second, read-only agent judges the work"],
  inspectorTool: ["list", "TOOL", "none", "A further tool that the Inspector may use"],
  maxPasses: ["count", "N", "50", "Stop after this many passes"],
  maxCredits: ["amount", "N", "none", "Stop after this many AI credits, workers and Inspector included"],
  maxTime: ["duration", "DURATION", "8h", "Stop after this much active time"],
  passTimeout: ["duration", "DURATION", "none", "Time limit for one pass"],
  maxWalls: ["count", "N", "3", "Block after this many passes in a row that met a wall"],
  interval: ["duration", "DURATION", "10s after a wall, else 0", "Wait between passes"],
  driftReminder: ["count", "N", "3", "Tool calls without a checkpoint before a reminder"],
  driftWarning: ["count", "N", "5", "Tool calls without a checkpoint before a sharper one"],
  workers: ["count", "N", "1", "Swarm size: Copilots that race in copies of the folder"],
  commit: ["switch", null, "off", "Keep the Builder/Inspector trail in .goals/ and git"],
  builderModel: ["name", "MODEL", "Copilot's", "The model that does the work"],
  inspectorModel: ["name", "MODEL", "Copilot's", "The model that judges it"],
  attempts: ["count", "N", "1", "Tries before a stall is final; each starts anew from the best files"],
  fallbackModel: ["name", "MODEL", "the same", "The model for attempts after the first"],
  notifyUrl: ["url", "URL", "none", "Where to post when the goal ends or needs you"],
};

/** Flags, help, completion, config keys and the config schema are all made from this table. */
export const GOAL_FLAGS: readonly GoalFlag[] = Object.entries(ROWS).map(
  ([key, [kind, valueName, defaultText, description]]) => ({
    flag: `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`,
    key: key as OptionKey,
    kind,
    valueName,
    repeatable: kind === "list",
    description,
    defaultText,
  }),
);

export function flagNamed(name: string): GoalFlag | undefined {
  return GOAL_FLAGS.find(({ flag }) => flag === name);
}

/** `--no-commit` switches `--commit` off. */
export function switchNegatedBy(name: string): GoalFlag | undefined {
  return GOAL_FLAGS.find(({ flag, kind }) => kind === "switch" && name === `--no-${flag.slice(2)}`);
}

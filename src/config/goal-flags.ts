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
  check: ["list", "CMD", "none", "A command that must succeed; if it failed before the work, that proves the goal"],
  guard: ["list", "CMD", "none", "A command that must succeed too, such as a linter, but does not prove the goal"],
  hiddenCheck: ["list", "CMD", "none", "A check that the agent never sees, run when it says it is done"],
  detectChecks: ["switch", null, "off", "Take the checks and guards that are detected in the project"],
  allowFailing: [
    "list",
    "TEXT",
    "none",
    "Tests with this in their name or file may keep failing if they already did; * for all",
  ],
  minBasis: [
    "choice",
    "proved|tested|inspected",
    "inspected",
    "The weakest proof that completes the goal without your review",
  ],
  measure: ["command", "CMD", "none", "A command whose output ends with a number that must reach --target"],
  target: ["target", "T", "none", "What --measure must reach: <=120, >=90, or a change such as -50% or +10%"],
  serve: ["command", "CMD", "none", "A command that starts the app, afresh for each run of a check"],
  serveUrl: ["url", "URL", "none", "An address that answers once the app of --serve is up"],
  confine: [
    "choice",
    "auto|files|off",
    "auto",
    "How experiments on old or altered code are confined: files and network, files only, or not at all",
  ],
  confineChecks: ["switch", null, "on under Copilot's sandbox", "Let the checks write only inside the project"],
  repeat: ["count", "N", "1", "How many times in a row each check must pass"],
  mutants: ["count", "N", "6", "The most small bugs to plant in a copy, to see which no test notices; 0 for none"],
  checkTimeout: ["duration", "DURATION", "15m", "Time limit for one run of a check"],
  require: ["list", "TEXT", "none", "An acceptance criterion"],
  paths: ["list", "GLOB", "everywhere", "Where the agent should edit; edits outside it need review"],
  protect: ["list", "GLOB", "detected", "More files to protect as tests are: editing them cannot make a check pass"],
  allowEdits: ["list", "GLOB", "none", "Tests or other protected files that the agent may change"],
  inspector: [
    "choice",
    "auto|always|never",
    "auto",
    "Whether a second, read-only agent judges the work; always also holds a proved goal that gets no verdict",
  ],
  inspectorTool: ["list", "TOOL", "none", "A further tool that the Inspector may use"],
  maxPasses: ["count", "N", "50", "Stop after this many passes (rounds of the agent's work)"],
  maxCredits: ["amount", "N", "none", "Stop after this many AI credits, workers and Inspector included"],
  maxTime: ["duration", "DURATION", "8h", "Stop after this much active time"],
  passTimeout: ["duration", "DURATION", "none", "Time limit for one pass"],
  maxWalls: ["count", "N", "3", "Stop after this many passes in a row with an obstacle, such as a denied permission"],
  interval: ["duration", "DURATION", "10s after an obstacle, else 0", "Wait between passes"],
  driftReminder: ["count", "N", "3", "Remind the agent to save its progress after this many tool calls"],
  driftWarning: ["count", "N", "5", "Remind it more firmly after this many tool calls"],
  workers: ["count", "N", "1", "How many Copilots try the goal at once, each in its own copy of the folder"],
  commit: ["switch", null, "off", "Commit each round of work and its review, with notes in .goals/"],
  builderModel: ["name", "MODEL", "Copilot's", "The model that does the work"],
  inspectorModel: ["name", "MODEL", "Copilot's", "The model that judges it"],
  attempts: ["count", "N", "1", "Tries in all if the agent makes no progress; each starts anew from the best files"],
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

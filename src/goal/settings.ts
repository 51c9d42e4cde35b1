import * as z from "zod/mini";

const texts = z.array(z.string());
const count = z.int().check(z.positive());
const milliseconds = z.number().check(z.nonnegative());

/** The bases that complete a goal without the person, strongest first. */
export const MIN_BASES = ["proved", "tested", "inspected"] as const;

/** The values of `--confine`, strictest first. */
export const CONFINE_MODES = ["auto", "files", "off"] as const;

/** The person's terms for a goal, as stored. Keys are the goal flags in camelCase; null means none or automatic. */
export const settingsSchema = z.object({
  check: texts,
  guard: texts,
  hiddenCheck: texts,
  /** It is switched off again once the detected commands have been added to `check` and `guard`. */
  detectChecks: z.boolean(),
  allowFailing: texts,
  minBasis: z.enum(MIN_BASES),
  /** A command whose last number must reach `target`. */
  measure: z.nullable(z.string()),
  target: z.nullable(z.string()),
  /** How experiments are confined. */
  confine: z.enum(CONFINE_MODES),
  /** While it is null, an agent that works in a sandbox switches it on. */
  confineChecks: z.nullable(z.boolean()),
  /** The command that starts the app for each run of a check, and an address that answers once it is up. */
  serve: z.nullable(z.string()),
  serveUrl: z.nullable(z.string()),
  repeat: count,
  mutants: z.int().check(z.nonnegative()),
  checkTimeout: milliseconds,
  paths: texts,
  protect: texts,
  allowEdits: texts,
  inspector: z.enum(["auto", "always", "never"]),
  inspectorTool: texts,
  maxPasses: count,
  maxCredits: z.nullable(z.number().check(z.positive())),
  maxTime: milliseconds,
  passTimeout: z.nullable(milliseconds),
  maxWalls: count,
  interval: z.nullable(milliseconds),
  driftReminder: count,
  driftWarning: count,
  workers: count,
  commit: z.boolean(),
  builderModel: z.nullable(z.string()),
  inspectorModel: z.nullable(z.string()),
  attempts: count,
  fallbackModel: z.nullable(z.string()),
  /** It is stored masked; the whole URL is in a file beside the journal. */
  notifyUrl: z.nullable(z.string()),
});
export type Settings = z.infer<typeof settingsSchema>;

/** What flags, a config file or the open dialog may give: any of the settings, and `--require`. */
export type GoalOptions = Partial<Settings> & { require?: string[] };

export interface GoalDraft {
  objective: string;
  options: GoalOptions;
  /** Scope boundaries, from the interview or a goal file. */
  scope?: string[];
  /** The project's rules and conventions, for both Builder and Inspector. */
  constraints?: string[];
}

/** A command that was found or proposed. It runs only once the person accepts it. */
export interface SuggestedCheck {
  command: string;
  role: "check" | "guard";
  source: string;
  /** The person must choose it; it is never chosen for them. */
  unticked?: boolean;
}

export const DEFAULT_MUTANTS = 6;

export const DEFAULT_SETTINGS: Readonly<Settings> = {
  check: [],
  guard: [],
  hiddenCheck: [],
  detectChecks: false,
  allowFailing: [],
  minBasis: "inspected",
  measure: null,
  target: null,
  confine: "auto",
  confineChecks: null,
  serve: null,
  serveUrl: null,
  repeat: 1,
  mutants: DEFAULT_MUTANTS,
  checkTimeout: 15 * 60_000,
  paths: [],
  protect: [],
  allowEdits: [],
  inspector: "auto",
  inspectorTool: [],
  maxPasses: 50,
  maxCredits: null,
  maxTime: 8 * 3_600_000,
  passTimeout: null,
  maxWalls: 3,
  interval: null,
  driftReminder: 3,
  driftWarning: 5,
  workers: 1,
  commit: false,
  builderModel: null,
  inspectorModel: null,
  attempts: 1,
  fallbackModel: null,
  notifyUrl: null,
};

/** Every command that must pass: checks first, then guards, then the measure, which may read what they built. */
export function commandsOf(settings: Settings): string[] {
  return [...new Set([...settings.check, ...settings.guard, ...provingCommands(settings)])];
}

export function provingCommands({ check, measure }: Settings): string[] {
  return measure ? [...new Set([...check, measure])] : check;
}

export function hasCommands({
  check = [],
  guard = [],
  hiddenCheck = [],
  detectChecks = false,
  measure,
}: GoalOptions): boolean {
  return detectChecks || Boolean(measure) || check.length + guard.length + hiddenCheck.length > 0;
}

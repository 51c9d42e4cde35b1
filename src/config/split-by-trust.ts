import { CONFINE_MODES, DEFAULT_SETTINGS, type GoalOptions, MIN_BASES } from "../goal/settings";
import type { ConfigFile } from "./config-file";
import type { OptionKey } from "./goal-flags";

const UPPER_LIMITS: readonly OptionKey[] = [
  "checkTimeout",
  "maxPasses",
  "maxCredits",
  "maxTime",
  "passTimeout",
  "maxWalls",
  "driftReminder",
  "driftWarning",
];
const STRICTEST_FIRST: Partial<Record<OptionKey, readonly unknown[]>> = { minBasis: MIN_BASES, confine: CONFINE_MODES };
/** When no interval is set, this is the wait after a wall. */
const AUTOMATIC_INTERVAL_MS = 10_000;

/**
 * Splits an untrusted config into what is at least as strict as the user's own settings, and what must wait for trust.
 */
export function splitByTrust(file: ConfigFile, user: GoalOptions): { allowed: ConfigFile; withheld: ConfigFile } {
  const current: GoalOptions = { ...DEFAULT_SETTINGS, require: [], ...user };
  const allowed: ConfigFile = { path: file.path, options: {}, shell: {} };
  const withheld: ConfigFile = { path: file.path, options: {}, shell: {} };
  for (const [key, value] of Object.entries(file.options)) {
    const side = isAtLeastAsStrict(key as OptionKey, value, current[key as OptionKey]) ? allowed : withheld;
    Object.assign(side.options, { [key]: value });
  }
  for (const [key, value] of Object.entries(file.shell)) {
    // A theme given by name is built in or was installed by the user, so it needs no trust.
    const side = key === "theme" && /^[\w-]+$/.test(String(value)) ? allowed : withheld;
    Object.assign(side.shell, { [key]: value });
  }
  return { allowed, withheld };
}

function isAtLeastAsStrict(key: OptionKey, value: unknown, current: unknown): boolean {
  if (JSON.stringify(value) === JSON.stringify(current)) return true;
  if (UPPER_LIMITS.includes(key)) return typeof value === "number" && (current === null || value < Number(current));
  const ranking = STRICTEST_FIRST[key];
  if (ranking !== undefined) return ranking.indexOf(value) < ranking.indexOf(current);
  if (key === "confineChecks") return value === true;
  if (key === "repeat") return Number(value) > Number(current);
  if (key === "interval") return typeof value === "number" && value >= Number(current ?? AUTOMATIC_INTERVAL_MS);
  if (key === "paths") return Array.isArray(current) && current.length === 0;
  // A negated glob would take files out of the protected set.
  if (key === "protect") return Array.isArray(value) && !value.some((glob: string) => glob.startsWith("!"));
  return key === "inspector" && value === "always" && current === "auto";
}

import { UsageError } from "./errors";
import type { CheckRun } from "./evidence";
import type { Settings } from "./settings";

type Comparison = "<=" | "<" | ">=" | ">";
type Run = Omit<CheckRun, "snapshot">;

/** What the measure must reach. `value` is null for a target in percent while the baseline has no number. */
export interface Target {
  comparison: Comparison;
  value: number | null;
}

export const TARGET_FORMS = "<=120 or >=90, with no unit, or a change from the starting value such as -50% or +10%";
const ABSOLUTE = /^([<>]=?)(-?\d*\.?\d+(?:e[-+]?\d+)?)%?$/;
const RELATIVE = /^([-+]\d*\.?\d+)%$/;

/** A target as it is stored, or undefined if the text is none. */
export function normaliseTarget(text: string): string | undefined {
  const plain = text
    .replace(/\s+/g, "")
    .replace(/^(?:≤|=<)/, "<=")
    .replace(/^(?:≥|=>)/, ">=")
    .replace(/^[−–]/, "-")
    .replace(/(?<=\d)[,_](?=\d{3}(?!\d))/g, "");
  const percent = Number(RELATIVE.exec(plain)?.[1] ?? Number.NaN);
  const valid = Number.isFinite(Number(ABSOLUTE.exec(plain)?.[2])) || (percent >= -100 && percent !== 0);
  return valid ? plain : undefined;
}

export function resolveTarget(text: string, baseline: number | null): Target {
  const [, comparison, value] = ABSOLUTE.exec(text) ?? [];
  if (comparison !== undefined) return { comparison: comparison as Comparison, value: Number(value) };
  const percent = Number.parseFloat(text);
  // Rounding keeps 10% above 100 from being a little more than 110.
  const moved = baseline === null ? null : Number((baseline + (Math.abs(baseline) * percent) / 100).toPrecision(14));
  return { comparison: percent < 0 ? "<=" : ">=", value: moved };
}

/** Orders two numbers: negative when the first is the better one for this target. */
export function compareNumbers(target: string, one: number, other: number): number {
  return /^[<-]/.test(target) ? one - other : other - one;
}

export function baselineNumber(baselineRuns: readonly Run[], { measure }: Settings): number | null {
  return baselineRuns.findLast(({ command }) => command === measure)?.measured ?? null;
}

/** The measure is a check that passes when its number reaches the target. Any other run comes back as it is. */
export function againstTarget<Ran extends Run>(run: Ran, settings: Settings, baselineRuns: readonly Run[]): Ran {
  const { measured, result } = run;
  if (measured === undefined || !settings.target || (result !== "pass" && result !== "fail")) return run;
  const target = resolveTarget(settings.target, baselineNumber(baselineRuns, settings));
  return { ...run, result: measured !== null && reaches(measured, target) ? "pass" : "fail" };
}

/** A measure and a target only work together. Taking the measure away takes the target with it. */
export function withWholeMeasure(settings: Settings, before?: Settings): Settings {
  const { measure, target } = settings;
  if (!measure && before?.measure) return { ...settings, target: null };
  if (measure && !target) throw new UsageError(`--measure needs a --target as well: ${TARGET_FORMS}.`);
  if (target && !measure) throw new UsageError("--target needs a --measure as well: a command that prints the number.");
  return settings;
}

function reaches(measured: number, { comparison, value }: Target): boolean {
  if (value === null) return false;
  return measured === value ? comparison.endsWith("=") : measured < value === comparison.startsWith("<");
}

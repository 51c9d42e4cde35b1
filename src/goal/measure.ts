import type { SnapshotId } from "./evidence";
import type { Goal } from "./goal";
import type { Reading } from "./goal-parts";
import { quotedCommand } from "./redact";
import { baselineNumber, compareNumbers, resolveTarget } from "./target";
import type { MeasureView } from "./view";

/** The goal's number so far, or null if it has no measure. */
export function measureView(goal: Goal): MeasureView | null {
  const { measure, target } = goal.settings;
  if (!measure || !target) return null;
  const { readings } = goal.evidence;
  const baseline = baselineOf(goal);
  const { comparison, value } = resolveTarget(target, baseline);
  const last = readings.at(-1);
  const lastOfPass = new Map(readings.filter(({ pass }) => pass > 0).map((reading) => [reading.pass, reading]));
  return {
    baseline,
    best: bestOf(goal, readings, baseline),
    latest: last === undefined ? baseline : worstOf(goal, last),
    target: value,
    comparison,
    byPass: [...lastOfPass].map(([pass, reading]) => ({ pass, value: worstOf(goal, reading) })),
  };
}

/** The latest number for these files, or null if they were never measured. */
export function measureOf(goal: Goal, snapshot: SnapshotId | null): number | null {
  const reading = goal.evidence.readings.findLast((one) => one.snapshot === snapshot);
  if (reading !== undefined) return worstOf(goal, reading);
  return snapshot === goal.evidence.baseline?.snapshot ? baselineOf(goal) : null;
}

/** Orders two snapshots: negative when the first has the better number. Having none is worst. */
export function compareMeasures(goal: Goal, one: SnapshotId | null, other: SnapshotId | null): number {
  const [first, second] = [measureOf(goal, one), measureOf(goal, other)];
  if (first === null || second === null) return Number(first === null) - Number(second === null);
  return compareNumbers(goal.settings.target ?? "", first, second);
}

/** Whether this pass brought a better number than any before it. */
export function measureImproved(goal: Goal): boolean {
  const { readings } = goal.evidence;
  const earlier = readings.filter(({ pass }) => pass < goal.progress.passes);
  return bestOf(goal, readings, baselineOf(goal)) !== bestOf(goal, earlier, baselineOf(goal));
}

/** `<=120`, or `<=100 (-50%)` for a target in percent. */
export function targetWords({ comparison, target }: MeasureView, given: string): string {
  const resolved = `${comparison}${target}`;
  return target === null ? given : /^[-+]/.test(given) ? `${resolved} (${given})` : resolved;
}

/** `baseline 200, best 150, latest 160, target <=120` */
export function measureWords(measure: MeasureView, given: string): string {
  const numbers = (["baseline", "best", "latest"] as const).map((name) => `${name} ${measure[name] ?? "none"}`);
  return `${numbers.join(", ")}, target ${targetWords(measure, given)}`;
}

/** How the measure stands, for the audit. Undefined for any other command. */
export function describeMeasure(goal: Goal, command: string): string | undefined {
  const measure = command === goal.settings.measure ? measureView(goal) : null;
  if (measure === null) return undefined;
  const name = quotedCommand(command);
  const target = targetWords(measure, goal.settings.target ?? "");
  if (measure.latest === null) return `${name} fails or prints no number; the target is ${target}`;
  const { baseline, latest } = measure;
  const moved = baseline === null || baseline === latest ? `gives ${latest}` : `went from ${baseline} to ${latest}`;
  return `${name} ${moved}; the target is ${target}`;
}

function baselineOf({ evidence, settings }: Goal): number | null {
  return baselineNumber(evidence.baseline?.runs ?? [], settings);
}

/** Of the runs that `--repeat` asks for, the worst counts, so that one lucky run shows nothing. */
function worstOf(goal: Goal, { values }: Reading): number | null {
  return values.includes(null) ? null : (ranked(goal, values).at(-1) ?? null);
}

function bestOf(goal: Goal, readings: readonly Reading[], baseline: number | null): number | null {
  const trusted = readings.filter(({ doubted }) => !doubted).map((reading) => worstOf(goal, reading));
  return ranked(goal, [baseline, ...trusted])[0] ?? null;
}

function ranked({ settings }: Goal, values: readonly (number | null)[]): number[] {
  return values.filter((value) => value !== null).sort((a, b) => compareNumbers(settings.target ?? "", a, b));
}

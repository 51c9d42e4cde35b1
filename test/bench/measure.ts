import { test } from "vitest";

export interface Row {
  label: string;
  figures: string;
  result?: string;
  target?: string;
  holds?: boolean;
}

export type Report = (row: Row) => void;
export type Statistic = (samples: number[]) => number;

const RESAMPLES = 400;

/** A benchmark. The rows that it reports are printed when it ends. */
export function measure(title: string, run: (report: Report) => Promise<void>, timeoutMs?: number) {
  test(
    title,
    ({ task }) => {
      const rows: Row[] = [];
      Object.assign(task.meta, { rows });
      return run((row) => rows.push(row));
    },
    timeoutMs,
  );
}

/** BENCH_ROUNDS=0.2 makes a quick, rough run; 3 a long, steady one. */
export function rounds(usual: number) {
  return Math.max(2, Math.round(usual * Number(process.env.BENCH_ROUNDS ?? 1)));
}

/** SOAK_PASSES=40 sets the length of each soak. */
export function soakPasses(usual: number) {
  return Number(process.env.SOAK_PASSES ?? rounds(usual));
}

/** Gives each contender a turn in every round, in a new order, so that a change in the machine's load hits all alike. */
export async function interleave<Name extends string>(
  count: number,
  contenders: Record<Name, () => Promise<number | number[]>>,
) {
  const names = Object.keys(contenders) as Name[];
  const samples = Object.fromEntries(names.map((name) => [name, []])) as Record<Name, number[]>;
  for (let round = 0; round < count; round++) {
    const order = names.map((name) => ({ name, place: Math.random() })).sort((a, b) => a.place - b.place);
    for (const { name } of order) samples[name].push(...[await contenders[name]()].flat());
  }
  return samples;
}

export async function timed(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const percentile = (share: number) => (samples: number[]) =>
  samples.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(share * samples.length) - 1)];
export const median = percentile(0.5);
export const p95 = percentile(0.95);

/** `samples` as a multiple of `reference`. With no `atMost`, the row is there for comparison only. */
export function ratio(
  label: string,
  samples: number[],
  reference: number[],
  { atMost = undefined as number | undefined, of = median as Statistic, unit = "ms" } = {},
): Row {
  const value = of(samples) / of(reference);
  const resampled = Array.from({ length: RESAMPLES }, () => of(resample(samples)) / of(resample(reference)));
  const interval = [0.025, 0.975].map((share) => percentile(share)(resampled).toFixed(2)).join("-");
  return {
    label,
    figures: `${round(of(samples))} / ${round(of(reference))} ${unit}`,
    result: `${value.toFixed(2)}×${samples.length > 1 ? ` [${interval}]` : ""}`,
    ...(atMost !== undefined && { target: `≤ ${atMost}×`, holds: value <= atMost }),
  };
}

/** A figure that is held to a limit of its own, if any. */
export function amount(label: string, value: number, unit: string, atMost?: number): Row {
  const limit = atMost !== undefined && { target: `≤ ${atMost} ${unit}`, holds: value <= atMost };
  return { label, figures: `${round(value)} ${unit}`, ...limit };
}

function resample(samples: number[]) {
  return samples.map(() => samples[Math.floor(Math.random() * samples.length)]);
}

function round(value: number) {
  return value.toFixed(value >= 100 ? 0 : value >= 1 ? 1 : 2);
}

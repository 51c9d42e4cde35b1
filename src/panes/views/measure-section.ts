import { targetWords } from "../../goal/measure";
import type { GoalView, MeasureView } from "../../goal/view";
import { flow, heading, type Line, muted, span } from "../draw/lines";

const BARS = " ▁▂▃▄▅▆▇█";
const STEPS = BARS.length - 1;
const ROWS = 3;
const WIDEST_BAR = 3;

export function measureSection({ measure, settings }: GoalView, width: number): Line[] {
  if (!measure) return [];
  const figure = (name: "baseline" | "best" | "latest"): Line => [muted(`${name} `), span(short(measure[name]))];
  const target = targetWords({ ...measure, target: rounded(measure.target) }, settings.target ?? "");
  return [
    heading("MEASURE", [muted("target "), span(target)], width),
    ...plot(measure, width),
    ...flow([figure("baseline"), figure("best"), figure("latest")], width),
  ];
}

/** The scale runs from the lowest number to the highest, the target included. A dashed line marks the target's row. */
function plot({ baseline, byPass, target }: MeasureView, width: number): Line[] {
  if (byPass.length === 0) return [];
  const points = [{ pass: 0, value: baseline }, ...byPass].slice(-Math.max(1, width));
  const known = [target, ...points.map(({ value }) => value)].filter((value) => value !== null);
  const [low, high] = [Math.min(...known), Math.max(...known)];
  const heightOf = (value: number | null): number =>
    value === null ? 0 : 1 + Math.round(((value - low) / (high - low || 1)) * (ROWS * STEPS - 1));
  const each = Math.max(1, Math.min(WIDEST_BAR, Math.floor(width / points.length)));
  const rows = Array.from({ length: ROWS }, (_, fromTop): Line => {
    const floor = (ROWS - 1 - fromTop) * STEPS;
    const empty = Math.ceil(heightOf(target) / STEPS) === ROWS - fromTop ? "╌" : " ";
    const bars = points.flatMap(({ pass, value }) => {
      const bar = BARS.charAt(Math.max(0, Math.min(STEPS, heightOf(value) - floor)));
      const cells = Math.max(1, each - 1);
      const drawn = bar === " " ? muted(empty.repeat(cells)) : span(bar.repeat(cells), pass === 0 ? "muted" : "accent");
      return [drawn, muted(empty.repeat(each - cells))];
    });
    return [...bars, muted(empty.repeat(Math.max(0, width - each * points.length)))];
  });
  const first = points[0]?.pass ? `pass ${points[0].pass}` : "baseline";
  return [...rows, [muted(`${first} to pass ${points.at(-1)?.pass}`)]];
}

function short(value: number | null): string {
  return String(rounded(value) ?? "none");
}

function rounded(value: number | null): number | null {
  return value === null || Number.isInteger(value) ? value : Number(value.toPrecision(6));
}

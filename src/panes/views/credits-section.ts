import { formatCredits } from "../../goal/text";
import type { GoalView } from "../../goal/view";
import { formatTokens, roughDuration } from "../../goal/view-words";
import { heading, type Line, lineWidth, muted, span, spread, wrap } from "../draw/lines";

const BARS = "▁▂▃▄▅▆▇";
// No rate is shown for a shorter time than this, since it would be mostly noise.
const MIN_RATE_MS = 30_000;

export function creditsSection(goal: GoalView, width: number): Line[] {
  const cap = goal.settings.maxCredits;
  if (!goal.creditsReported) {
    const text = `No credits are reported${cap === null ? "" : ", so the cap cannot work"}.`;
    return [
      heading("CREDITS", [span(formatTokens(goal.tokens)), muted(" tokens")], width),
      ...wrap(text, width, cap === null ? { tone: "muted" } : { tone: "warning", lead: [span("! ", "warning")] }),
      ...chart(goal, "tokens", width),
    ];
  }
  const spent = [span(formatCredits(goal.credits)), muted(cap === null ? ", no cap" : ` of ${formatCredits(cap)}`)];
  return [
    heading("CREDITS", spent, width),
    ...(cap === null ? [] : [gauge(goal.credits / cap, width)]),
    ...chart(goal, "credits", width),
    ...burnRate(goal, width),
  ];
}

function gauge(share: number, width: number): Line {
  const label = ` ${Math.floor(share * 100)}%`;
  const cells = Math.max(1, width - label.length);
  const filled = Math.min(cells, Math.ceil(share * cells));
  const tone = share >= 1 ? "danger" : share >= 0.8 ? "warning" : "accent";
  return [span("■".repeat(filled), tone), span("·".repeat(cells - filled), "muted"), muted(label)];
}

function chart({ history }: GoalView, unit: "credits" | "tokens", width: number): Line[] {
  const costs = history.filter(({ kind }) => kind === "pass").map((entry) => entry[unit]);
  const last = costs.at(-1);
  if (last === undefined) return [];
  const label = muted("per pass ");
  const latest = muted(`latest: ${unit === "credits" ? formatCredits(last) : formatTokens(last)}`);
  const shown = costs.slice(-Math.max(1, width - lineWidth([label, latest]) - 1));
  const highest = Math.max(...shown, Number.MIN_VALUE);
  const bars = shown.map((cost) => BARS.charAt(Math.round((cost / highest) * (BARS.length - 1))));
  return [spread([label, span(bars.join(""), "accent")], [latest], width)];
}

function burnRate({ status, credits, activeMs, settings }: GoalView, width: number): Line[] {
  if (status !== "active" || activeMs < MIN_RATE_MS || credits === 0) return [];
  const perMs = credits / activeMs;
  const left = (settings.maxCredits ?? 0) - credits;
  const rate = muted(`${formatCredits(Number((perMs * 60_000).toPrecision(2)))} a minute`);
  return [spread([rate], left > 0 ? [muted(`cap in ~${roughDuration(left / perMs)}`)] : [], width)];
}

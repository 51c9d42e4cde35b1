import type { Action, Bindings } from "../../config/keys";
import { hasNoCheck } from "../../goal/proof-words";
import { isFinal } from "../../goal/records";
import { formatCredits } from "../../goal/text";
import type { GoalView } from "../../goal/view";
import { busyWords, costWords, reasonWords, waitingWords } from "../../goal/view-words";
import { BLANK, clickable, flow, type Line, lineWidth, muted, spaces, span, spread, wrap } from "../draw/lines";
import type { Page } from "../draw/page";
import { prefixHints } from "../hints";
import { goalBody } from "./goal-body";
import { CHECK_MARKS, mark, statusBadge } from "./marks";

export interface Overview {
  goal: GoalView | null;
  bindings: Bindings;
  armed: boolean;
  notice: string | null;
  banner: string | null;
  hasBoard?: boolean;
  now: number;
  run(action: Action): void;
}

export function sidePage(overview: Overview, goal: GoalView, width: number, height: number): Page {
  const header = overview.banner ? [bannerOf(overview.banner), BLANK] : [];
  const footer = [
    BLANK,
    ...(overview.notice ? wrap(overview.notice, width, { lead: [span("▸ ", "accent")], maxLines: 6 }) : []),
    ...flow(prefixHints(goal, overview.bindings, overview.armed, overview.run, overview.hasBoard), width, spaces(2)),
  ];
  return { header, body: goalBody(goal, overview, width, height - header.length - footer.length), footer };
}

/** Sums the panes up in one line. Parts that do not fit are left out, the least urgent first. */
export function statusLine(overview: Overview, width: number): Line {
  const { goal, notice, banner, armed } = overview;
  const hints = prefixHints(goal, overview.bindings, armed, overview.run, overview.hasBoard);
  const joined = (items: Line[], room: number): Line => flow(items, room, spaces(2))[0] ?? [];
  if (armed) return joined(hints, width);
  if (notice) return [span("▸ ", "accent"), span(notice)];
  const lead = banner ? [...bannerOf(banner), spaces(1)] : [];
  if (!goal) {
    const quiet = joined(hints, width - lineWidth(lead) - 1).map((part) => ({ ...part, tone: "muted" as const }));
    const invitation = [muted("No goal yet: type /goal to set one.")];
    const fits = !overview.hasBoard && lineWidth([...lead, ...invitation, ...quiet]) + 2 <= width;
    return spread(fits ? [...lead, ...invitation] : lead, quiet, width);
  }

  // With room for only one key, a stopped goal shows the key that resumes or reviews it.
  const stopped = goal.status !== "active" && !isFinal(goal.status);
  const keys = joined(
    width >= 100 ? hints : [...hints.slice(0, 1), ...(stopped ? hints.slice(1, 2) : hints.slice(-1))],
    width,
  );
  const room = width >= 60 ? width - lineWidth(keys) - 2 : width;
  const left = [...lead, ...statusBadge(goal)];
  for (const part of statusParts(goal, overview.now)) {
    const next = [muted(" · "), ...part.line];
    if (lineWidth([...left, ...next]) <= room || (part.clips && room - lineWidth(left) > 10)) left.push(...next);
  }
  const clicks = clickable(left, () => overview.run(goal.status === "review" ? "audit" : "togglePanes"));
  return width >= 60 ? spread(clicks, [spaces(1), ...keys], width) : clicks;
}

function statusParts(goal: GoalView, now: number): { line: Line; clips?: boolean }[] {
  const { checks, settings, credits } = goal;
  const urgent = waitingWords(goal, now) ?? (goal.status === "active" ? goal.warnings[0] : reasonWords(goal));
  const busy = busyWords(goal);
  const passing = checks.filter(({ state }) => state === "pass").length;
  const worst = (["running", "fail", "timeout", "flaky", "stale", "unrun"] as const).find((state) =>
    checks.some((check) => check.state === state),
  );
  const spent =
    goal.creditsReported && settings.maxCredits !== null
      ? `${formatCredits(credits)} of ${formatCredits(settings.maxCredits)} credits`
      : costWords(goal, goal);
  return [
    ...(urgent ? [{ line: [span(urgent, goal.status === "active" ? "warning" : "text")], clips: true }] : []),
    ...(hasNoCheck(goal) && !isFinal(goal.status) ? [{ line: [span("! no check", "warning")] }] : []),
    ...(busy ? [{ line: [span(busy, "accent")], clips: true }] : []),
    { line: [muted(`pass ${goal.passes}/${settings.maxPasses}`)] },
    ...(checks.length > 0
      ? [{ line: [mark(CHECK_MARKS[worst ?? "pass"]), muted(`${passing}/${checks.length} checks`)] }]
      : []),
    { line: [muted(spent)] },
    { line: [span(goal.objective.slice(0, 400))], clips: true },
  ];
}

function bannerOf(text: string): Line {
  return [span(` ${text} `, "claimed", { inverse: true })];
}

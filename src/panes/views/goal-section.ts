import { formatDuration } from "../../goal/duration";
import { isFinal } from "../../goal/records";
import { formatCredits, plural } from "../../goal/text";
import type { CheckView, GoalView } from "../../goal/view";
import { busyWords, checkWords, roughDuration, waitingWords } from "../../goal/view-words";
import { BLANK, flow, heading, type Line, lineWidth, muted, spaces, span, spread, wrap } from "../draw/lines";
import { CHECK_MARKS, mark, statusBadge, WORKER_MARKS } from "./marks";

const MAX_DRIFT_CELLS = 8;

export function goalSection(goal: GoalView, width: number, now: number): Line[] {
  const groups = [
    [
      heading("GOAL", statusBadge(goal), width),
      ...wrap(goal.objective, width, { bold: true, maxLines: 4 }),
      ...flow(progress(goal), width),
    ],
    attention(goal, width, now),
    [...checkLines(goal, width), ...driftMeter(goal, width, now)],
    lastPass(goal, width),
    workerLines(goal, width),
  ];
  return groups.filter((group) => group.length > 0).flatMap((group, index) => (index > 0 ? [BLANK, ...group] : group));
}

export function checkRow(check: CheckView, repeat: number, width: number): Line[] {
  const [, tone] = CHECK_MARKS[check.state];
  const name = [mark(CHECK_MARKS[check.state]), span(check.command)];
  const words = [span(checkWords(check, repeat), tone === "success" ? "muted" : tone)];
  const fits = lineWidth(name) + lineWidth(words) < width || lineWidth(words) < width / 3;
  return fits ? [spread(name, words, width)] : [name, [spaces(2), ...words]];
}

function progress({ status, passes, activeMs, settings, walls, idlePasses }: GoalView): Line[] {
  if (isFinal(status)) return [[muted(plural(passes, "pass", "passes"))], [muted(roughDuration(activeMs))]];
  return [
    [muted(`pass ${passes}/${settings.maxPasses}`)],
    [muted(`${roughDuration(activeMs)} of ${formatDuration(settings.maxTime)}`)],
    ...(walls > 0 ? [[span(`wall ${walls}/${settings.maxWalls}`, "warning")]] : []),
    ...(idlePasses > 0 ? [[span(`${idlePasses} without progress`, "warning")]] : []),
  ];
}

function attention(goal: GoalView, width: number, now: number): Line[] {
  const waiting = waitingWords(goal, now);
  const busy = busyWords(goal);
  const tone = goal.waiting?.needsPerson ? "warning" : "accent";
  return [
    ...(goal.status !== "active" && goal.reason ? wrap(goal.reason, width, { maxLines: 8 }) : []),
    ...(waiting ? wrap(waiting, width, { tone, lead: [span("▸ ", tone)] }) : []),
    ...(busy ? wrap(busy, width, { lead: [mark(CHECK_MARKS.running)], maxLines: 2 }) : []),
    ...goal.warnings.flatMap((text) =>
      wrap(text, width, { tone: "warning", lead: [span("! ", "warning")], maxLines: 5 }),
    ),
  ];
}

function checkLines({ checks, settings, status }: GoalView, width: number): Line[] {
  if (checks.length > 0) return checks.flatMap((check) => checkRow(check, settings.repeat, width));
  if (isFinal(status)) return [];
  const judge = settings.inspector === "never" ? "you decide" : "the Inspector judges";
  return wrap(`No checks: ${judge}.`, width, { tone: "muted" });
}

function driftMeter({ status, drift, checkpointAt, settings, workers }: GoalView, width: number, now: number): Line[] {
  if (status !== "active" || workers.length > 0) return [];
  const cells = Math.min(settings.driftWarning, MAX_DRIFT_CELLS);
  const filled = Math.min(cells, Math.ceil((drift / settings.driftWarning) * cells));
  const tone = drift >= settings.driftWarning ? "danger" : drift >= settings.driftReminder ? "warning" : "muted";
  const meter = [muted("drift "), span("▮".repeat(filled), tone), muted("▯".repeat(cells - filled))];
  if (drift > settings.driftWarning) meter.push(span(` ${drift}`, tone));
  const since = [
    muted(checkpointAt ? `checkpoint ${roughDuration(now - Date.parse(checkpointAt))} ago` : "no checkpoint"),
  ];
  return lineWidth(meter) + lineWidth(since) < width ? [spread(meter, since, width)] : [meter, since];
}

/** Shows how the last pass ended, since green checks alone would not explain why the goal is still open. */
function lastPass({ status, history }: GoalView, width: number): Line[] {
  const ended = history.findLast(({ kind, to }) => kind === "pass" && to !== null);
  if (status !== "active" || ended === undefined) return [];
  const tone = ended.note.startsWith("claim refused") ? "warning" : "muted";
  return wrap(`pass ${ended.pass} · ${ended.note}`, width, { tone, maxLines: 4 });
}

function workerLines({ workers }: GoalView, width: number): Line[] {
  if (workers.length === 0) return [];
  const working = workers.filter(({ state }) => state === "working" || state === "starting").length;
  return [
    heading("WORKERS", [muted(`${working} of ${workers.length} working`)], width),
    ...workers.flatMap(({ name, state, passes, credits, detail }) => [
      spread([mark(WORKER_MARKS[state]), span(name)], [span(state, WORKER_MARKS[state][1])], width),
      ...wrap([`pass ${passes}`, `${formatCredits(credits)} credits`, detail].filter(Boolean).join(" · "), width, {
        lead: [spaces(2)],
        tone: "muted",
        maxLines: 2,
      }),
    ]),
  ];
}

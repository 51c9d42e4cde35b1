import { attemptWords, betterPassWords } from "../../goal/attempts";
import { formatDuration } from "../../goal/duration";
import { exitCodeOnlyWords } from "../../goal/proof-words";
import { isFinal } from "../../goal/records";
import { creditsText, oneLine, plural } from "../../goal/text";
import type { CheckView, GoalView } from "../../goal/view";
import { busyWords, checkWords, costWords, roughDuration, waitingWords } from "../../goal/view-words";
import { BLANK, flow, heading, type Line, lineWidth, muted, spaces, span, spread, wrap } from "../draw/lines";
import { CHECK_MARKS, mark, statusBadge, WORKER_MARKS } from "./marks";

export function goalSection(goal: GoalView, width: number, now: number, steps: Line[]): Line[] {
  const groups = [
    [
      heading("GOAL", statusBadge(goal), width),
      ...wrap(goal.objective, width, { bold: true, maxLines: 4 }),
      ...flow(progress(goal), width),
    ],
    [...attention(goal, width, now), ...steps],
    [...checkLines(goal, width), ...lastCheckpoint(goal, width, now)],
    lastPass(goal, width),
    attemptLines(goal, width),
    lastWords(goal, width),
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
    ...(walls > 0 ? [[span(`obstacle ${walls}/${settings.maxWalls}`, "warning")]] : []),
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

function checkLines(goal: GoalView, width: number): Line[] {
  const exitCodeOnly = isFinal(goal.status) ? null : exitCodeOnlyWords(goal);
  return [
    ...goal.checks.flatMap((check) => checkRow(check, goal.settings.repeat, width)),
    ...goal.hiddenChecks.map(({ id, state }) => {
      const shown = CHECK_MARKS[state === "pass" || state === "unrun" ? state : "fail"];
      return spread([mark(shown), span(id)], [muted(state === "unrun" ? "runs at the end" : state)], width);
    }),
    // After the first pass the audit review says it, and the room goes to the work.
    ...(exitCodeOnly && goal.passes <= 1 ? wrap(exitCodeOnly, width, { tone: "muted", maxLines: 4 }) : []),
  ];
}

function lastCheckpoint(
  { status, drift, checkpointAt, settings, workers }: GoalView,
  width: number,
  now: number,
): Line[] {
  if (status !== "active" || workers.length > 0 || (drift === 0 && checkpointAt === null)) return [];
  const tone = drift >= settings.driftWarning ? "warning" : "muted";
  const since = checkpointAt ? `since its note ${roughDuration(now - Date.parse(checkpointAt))} ago` : "in this pass";
  return wrap(`${plural(drift, "tool call")} ${since}`, width, { tone });
}

function attemptLines(goal: GoalView, width: number): Line[] {
  const attempts = goal.attempts.length > 1 ? goal.attempts : [];
  return [
    ...attempts.flatMap((attempt) => wrap(attemptWords(attempt, costWords(goal, attempt)), width, { tone: "muted" })),
    ...(goal.betterPass === null ? [] : wrap(betterPassWords(goal.betterPass), width, { tone: "warning" })),
  ];
}

function lastWords({ status, story }: GoalView, width: number): Line[] {
  if (status === "active" || !story.lastWords) return [];
  const lead = [span("│ ", "claimed")];
  return [
    [muted("The agent last said")],
    ...wrap(oneLine(story.lastWords), width - 2, { maxLines: 4 }).map((line) => [...lead, ...line]),
  ];
}

/** Shows a recent incident, or how the last pass ended, since green checks alone would not explain why the goal is still open. */
function lastPass({ status, history, passes }: GoalView, width: number): Line[] {
  const incident = history.findLast(({ kind, pass }) => kind === "incident" && pass >= passes - 1);
  if (status === "active" && incident) return wrap(incident.note, width, { tone: "muted", maxLines: 4 });
  const ended = history.findLast(({ kind, to }) => kind === "pass" && to !== null);
  if (status !== "active" || ended === undefined) return [];
  const tone = ended.sentBack ? "warning" : "muted";
  return wrap(`pass ${ended.pass} · ${ended.note}`, width, { tone, maxLines: 4 });
}

function workerLines({ workers }: GoalView, width: number): Line[] {
  if (workers.length === 0) return [];
  const working = workers.filter(({ state }) => state === "working" || state === "starting").length;
  return [
    heading("WORKERS", [muted(`${working} of ${workers.length} working`)], width),
    ...workers.flatMap(({ name, state, passes, credits, detail }) => [
      spread([mark(WORKER_MARKS[state]), span(name)], [span(state, WORKER_MARKS[state][1])], width),
      ...wrap([`pass ${passes}`, creditsText(credits), detail].filter(Boolean).join(" · "), width, {
        lead: [spaces(2)],
        tone: "muted",
        maxLines: 2,
      }),
    ]),
  ];
}

import type { EventOf, GoalEvent } from "./events";
import { type GoalState, tallyKey } from "./goal";
import { againstTarget } from "./target";

/** The part of the fold that keeps the measure's numbers. It runs before an amendment is applied. */
export function foldMeasure(goal: GoalState, event: GoalEvent): void {
  if (event.type === "checked") read(goal, event);
  if (event.type === "integrity" && event.report.verdict !== "intact") {
    for (const reading of goal.evidence.readings)
      if (reading.snapshot === event.report.snapshot) reading.doubted = true;
  }
  if (event.type === "amended" && ("measure" in event.settings || "target" in event.settings)) amend(goal, event);
}

function read({ evidence, progress: { passes: pass } }: GoalState, { at, run }: EventOf<"checked">): void {
  const { measured, snapshot } = run;
  if (measured === undefined || evidence.baseline === null || run.result === "unsettled") return;
  const last = evidence.readings.at(-1);
  // The runs of one round are journalled together.
  if (last?.at === at && last.snapshot === snapshot && last.pass === pass) last.values.push(measured);
  else evidence.readings.push({ at, pass, snapshot, values: [measured] });
}

/** Results against the old target say nothing about the new one, and must not make the measure look flaky. */
function amend({ evidence, settings: before }: GoalState, event: EventOf<"amended">): void {
  const settings = { ...before, ...event.settings };
  const commands = [before.measure, settings.measure].filter((command) => typeof command === "string");
  for (const command of commands) evidence.lastRuns.delete(command);
  for (const key of evidence.tallies.keys()) {
    if (commands.some((command) => key === tallyKey(command, key.slice(0, key.indexOf(" ")))))
      evidence.tallies.delete(key);
  }
  evidence.integrity = null;
  const sameCommand = settings.measure === before.measure;
  if (!sameCommand) evidence.readings = [];
  const { baseline } = evidence;
  if (baseline === null) return;
  const kept = baseline.runs.filter(({ command }) => sameCommand || !commands.includes(command));
  baseline.runs = kept.map((run) => againstTarget(run, settings, kept));
}

import type { GoalRecord } from "../../engine/goal-record";
import type { Activity } from "../../goal/activity";
import { checkViews } from "../../goal/check-state";
import { formatDuration } from "../../goal/duration";
import type { GoalEvent } from "../../goal/events";
import { describeCounts } from "../../goal/evidence";
import type { RunningExperiment } from "../../goal/experiments";
import type { Goal } from "../../goal/goal";
import { oldFailuresWords } from "../../goal/old-failures";
import { exitCodeOnlyWords } from "../../goal/proof-words";
import { redact, redactCommand } from "../../goal/redact";
import { oneLine } from "../../goal/text";
import { shownWait } from "../../goal/view";

const LINE_LENGTH = 160;

/**
 * Tells what happens to a goal, a line at a time, for as long as its record lives. Returns the function that tells
 * what its agent does.
 */
export function reportProgress(record: GoalRecord, write: (line: string) => void): (activity: Activity) => void {
  const { goal } = record;
  let headedPass = goal.progress.passes;
  const head = (pass: number): void => {
    if (pass > headedPass) write(passHeading(pass, goal));
    headedPass = pass;
  };
  let waiting: string | undefined;
  let experiment: RunningExperiment | null = null;
  let inspecting = false;
  const warned = new Set<string>();
  record.on("event", (event) => {
    if (event.type === "pass-started" && event.worker === undefined) return head(goal.progress.passes);
    const line = describeEvent(event, goal);
    if (line !== undefined) write(line);
  });
  record.on("change", () => {
    const { live, warnings } = record;
    const shown = shownWait(live);
    if (shown !== null && shown.text !== waiting) {
      const { text, until } = shown;
      write(
        `  ${oneLine(text)}${until === null ? "" : ` (${formatDuration(Math.round((until - Date.now()) / 1000) * 1000)})`}`,
      );
    }
    waiting = shown?.text;
    if (live.experiment !== null && live.experiment !== experiment) write(`  ${live.experiment.text}`);
    experiment = live.experiment;
    if (live.inspecting !== null && !inspecting) write("  the Inspector is reading the work");
    inspecting = live.inspecting !== null;
    for (const warning of warnings.filter((text) => !warned.has(text))) {
      warned.add(warning);
      write(`Warning: ${oneLine(warning)}`);
    }
  });
  return (activity) => {
    const line = describeActivity(activity);
    if (line === undefined) return;
    // When the agent is sent back in mid-turn, the next pass is journalled only once its first call has ended.
    const opensPass = activity.kind === "tool-start" && goal.progress.passState === "refused";
    if (opensPass) head(goal.progress.passes + 1);
    write(line);
  };
}

function passHeading(pass: number, { settings }: Goal): string {
  return `Pass ${pass} of ${settings.maxPasses}`;
}

export function describeActivity(activity: Activity): string | undefined {
  if (activity.subagent) return undefined;
  if (activity.kind === "message" && activity.final)
    return `  agent: ${oneLine(redact(activity.text), LINE_LENGTH) || "(an empty reply)"}`;
  if (activity.kind === "failure") return `  Copilot: ${oneLine(redact(activity.message), LINE_LENGTH)}`;
  if (activity.kind !== "tool-start" || ["closing", "bookkeeping"].includes(activity.call.role)) return undefined;
  const { name, command, path } = activity.call;
  return `  > ${oneLine(redact(`${name.replace(/^.*goal_system_/, "")} ${command ?? path ?? ""}`), LINE_LENGTH)}`;
}

export function describeEvent(event: GoalEvent, goal: Goal): string | undefined {
  switch (event.type) {
    case "pass-started":
      return event.worker !== undefined ? undefined : passHeading(goal.progress.passes, goal);
    case "checked": {
      const { command, result, counts, measured } = event.run;
      const when = goal.progress.passes === 0 ? "Before the work:" : "  check:";
      if (typeof measured === "number")
        return `${when} ${oneLine(redactCommand(command), LINE_LENGTH)}: ${measured}, ${result === "pass" ? "on" : "off"} target`;
      return `${when} ${oneLine(redactCommand(command), LINE_LENGTH)}: ${result}${counts === null ? "" : ` (${describeCounts(counts)})`}`;
    }
    case "baseline": {
      const seen = { checks: checkViews(goal), settings: goal.settings };
      const notes = [exitCodeOnlyWords(seen), oldFailuresWords(seen)].filter((note) => note !== null);
      return notes.length === 0 ? undefined : notes.map((note) => `Note: ${note}`).join("\n");
    }
    case "inspected":
      return `  Inspector: ${event.inspection.verdict === "none" ? "no verdict" : event.inspection.verdict}`;
    case "incident":
      return `  ${oneLine(event.note)}`;
    case "pass-ended":
      return `  ${event.note}${event.progress ? "" : " (no progress)"}`;
    default:
      return undefined;
  }
}

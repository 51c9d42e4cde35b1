// What is wrong with a check itself, and must be said before credits are spent on it.

import { baselineRun } from "../goal/check-state";
import { formatDuration } from "../goal/duration";
import type { CheckRun } from "../goal/evidence";
import type { Goal } from "../goal/goal";
import { measureView } from "../goal/measure";
import { quotedCommand } from "../goal/redact";
import { oneLine } from "../goal/text";

export function setupFault(
  { command, result, excerpt, measured, exitCode, missedCredentials: [missed] = [] }: CheckRun,
  { settings }: Goal,
): string | undefined {
  const check = `The ${measured === undefined ? "check" : "measure"} ${quotedCommand(command)}`;
  if (result === "unstartable")
    return `${check} cannot start (${oneLine(excerpt, 200)}). Correct it, or install what it needs.`;
  if (result === "timeout")
    return `${check} did not end within ${formatDuration(settings.checkTimeout)}. Make it exit by itself, or raise --check-timeout.`;
  if (missed !== undefined)
    return `${check} fails and names ${missed}, which is kept from checks as Copilot keeps it from the agent's shell. If the agent's code may have it, name it in the command, as in \`${missed}=$${missed} …\`.`;
  if (measured !== null) return undefined;
  const output = excerpt.trim() === "" ? "its output is empty" : `it printed "${oneLine(excerpt, 200)}"`;
  return exitCode === 0
    ? `${check} printed no number (${output}). Make it print the number last.`
    : `${check} exited with ${exitCode}, so it measured nothing (${output}). Make it exit 0 and print the number last.`;
}

/** The fault of a measure whose baseline has no number: one that was set later, or that the person went on with. */
export function measureFault(goal: Goal): string | undefined {
  const { measure: command, target } = goal.settings;
  const measure = measureView(goal);
  const last = goal.evidence.lastRuns.get(command ?? "")?.run;
  if (measure === null || measure.baseline !== null || last === undefined) return undefined;
  const setLater = goal.evidence.baseline?.late.includes(last.command) || !baselineRun(goal, last.command);
  if (setLater && measure.best === null) return setupFault(last, goal);
  return measure.target === null
    ? `The target ${target} needs a number to start from, and the measure gave none on the old files. Give a fixed target, such as <=120.`
    : undefined;
}

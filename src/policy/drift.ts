import type { ToolCall } from "../goal/activity";
import type { Goal } from "../goal/goal";
import { remark } from "../prompts/template";

export const REPEAT_WARNING = 5;
export const REPEAT_LIMIT = 10;
/** Enough for a hard problem's dead ends; beyond it, the tools themselves are not working. */
export const FAILED_CALL_LIMIT = 25;

/** Whether a call counts as drift: our own tools and `goalctl` do not. */
export function isWork({ role, command }: ToolCall): boolean {
  return role !== "goal" && role !== "bookkeeping" && !/^\s*(?:\S*[/\\])?goalctl\b/.test(command ?? "");
}

/** What makes two calls the same: the tool, its arguments and its result, less timings and shell ids. */
export function callFingerprint(call: ToolCall, output: string): string {
  const result = output.replace(
    /shellId: ?[\w-]+|duration_ms:? [\d.]+|\b\d+(?:\.\d+)? ?(?:ms|s|seconds)\b|\d\d:\d\d:\d\d/g,
    "",
  );
  return `${call.name}\n${call.args}\n${result}`;
}

/** The files are read before the calls that could warn or break, and before the first repeat, to compare with. */
export function shouldReadFiles(goal: Goal, signature: string): boolean {
  return [2, REPEAT_WARNING, REPEAT_LIMIT].includes((goal.calls.repeats.get(signature) ?? 0) + 1);
}

/** What rides on the result of the call that was just counted. */
export function reminders(goal: Goal, signature: string, work: boolean): string[] {
  const { driftReminder, driftWarning } = goal.settings;
  const times = goal.calls.repeats.get(signature) ?? 0;
  const calls = goal.calls.drift;
  if (times === REPEAT_WARNING) return [remark("repeatedCall", { times })];
  if (work && calls === driftWarning) return [remark("driftWarning", { calls })];
  return work && calls === driftReminder ? [remark("driftReminder", { calls })] : [];
}

/** Why the turn must be ended after the call that was just counted, if it must. */
export function breakerReason(goal: Goal, signature: string): string | null {
  if ((goal.calls.repeats.get(signature) ?? 0) >= REPEAT_LIMIT)
    return `one call gave the same result ${REPEAT_LIMIT} times`;
  return goal.calls.failedCalls >= FAILED_CALL_LIMIT ? `${FAILED_CALL_LIMIT} tool calls in a row failed` : null;
}

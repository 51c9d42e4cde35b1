import type { ToolCall } from "../goal/activity";
import { IDLE_CALLS_PER_READ } from "../goal/fold-passes";
import type { Goal } from "../goal/goal";

export const REPEAT_WARNING = 5;
export const REPEAT_LIMIT = 10;
/** A hard problem fails fewer calls in a row than this. More mean that the tools themselves are not working. */
export const FAILED_CALL_LIMIT = 25;
export const IDLE_CALL_WARNING = 40;
export const IDLE_CALL_LIMIT = 60;

/** Whether a call counts as drift: our own tools and `goalctl` do not. */
export function isWork({ role, command }: ToolCall): boolean {
  return !["goal", "closing", "bookkeeping"].includes(role) && !/^\s*(?:\S*[/\\])?goalctl\b/.test(command ?? "");
}

/** Whether a call only waits, as an agent does for a command that it has started. */
export function isWait({ role, command }: ToolCall): boolean {
  return role === "wait" || /^\s*(?:sleep|Start-Sleep)\s/.test(command ?? "");
}

/** What makes two calls the same: the tool, its arguments and its result, less timings and shell ids. */
export function callFingerprint(call: ToolCall, output: string): string {
  const result = output.replace(
    /shellId: ?[\w-]+|duration_ms:? [\d.]+|\b\d+(?:\.\d+)? ?(?:ms|s|seconds)\b|\d\d:\d\d:\d\d/g,
    "",
  );
  return `${call.name}\n${call.args}\n${result}`;
}

/** A repeat counts only if no file changed, so the files are read at the first repeat and before each consequence. */
export function shouldReadFiles(goal: Goal, signature: string): boolean {
  if ((goal.calls.idleCalls + 1) % IDLE_CALLS_PER_READ === 0) return true;
  return [2, REPEAT_WARNING, REPEAT_LIMIT].includes((goal.calls.repeats.get(signature) ?? 0) + 1);
}

/** Why the turn must be ended after the call that was just counted, if it must. */
export function breakerReason(goal: Goal, signature: string): string | null {
  if ((goal.calls.repeats.get(signature) ?? 0) >= REPEAT_LIMIT)
    return `one call gave the same result ${REPEAT_LIMIT} times`;
  if (goal.calls.idleCalls >= IDLE_CALL_LIMIT) return `${IDLE_CALL_LIMIT} tool calls in a row made no progress`;
  return goal.calls.failedCalls >= FAILED_CALL_LIMIT ? `${FAILED_CALL_LIMIT} tool calls in a row failed` : null;
}

import type { Activity, ToolCall } from "../goal/activity";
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

/** For a run that cannot change the project. Hears each event, and says why the run must be ended once it must. */
export function watchRepeats(): (activity: Activity) => string | undefined {
  const calls = new Map<string, ToolCall>();
  const counts = new Map<string, number>();
  let most = 0;
  return (activity) => {
    if (activity.kind === "tool-start") calls.set(activity.callId, activity.call);
    const call = activity.kind === "tool-end" ? calls.get(activity.callId) : undefined;
    if (activity.kind === "tool-end" && call !== undefined && !isWait(call)) {
      const fingerprint = callFingerprint(call, activity.output);
      const count = (counts.get(fingerprint) ?? 0) + 1;
      counts.set(fingerprint, count);
      most = Math.max(most, count);
    }
    return most >= REPEAT_LIMIT ? `One of Copilot's calls gave the same result ${REPEAT_LIMIT} times.` : undefined;
  };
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

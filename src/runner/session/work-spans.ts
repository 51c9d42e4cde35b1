import type { SessionEvents } from "../../agent/port";
import type { ToolCall } from "../../goal/activity";
import { mayWrite, type Work } from "../../goal/authorship";
import { SessionState } from "./session-state";

/** The transcript does not show when such a process ends, so it is taken to last for the rest of the turn. */
const LEAVES_A_PROCESS = /(?<![&>|<])&(?![&>])|\b(?:nohup|setsid|disown|Start-(?:Process|Job))\b/;
/** A call that was allowed starts at once, and a file's time comes from a coarser clock. */
const AFTER_DIALOG_MS = 20;

/** When each tool call or command of the agent's that could write was running. Null if there is no transcript. */
export async function workSpans(events: SessionEvents): Promise<Work[] | null> {
  if (!events.exists) return null;
  const state = new SessionState();
  const work: Work[] = [];
  const open = new Map<ToolCall, Work>();
  const jobs = new Map<string, ToolCall>();
  let leftRunning: ToolCall[] = [];
  /** The news of a background command comes right after the end of the call that started it. */
  let justEnded: ToolCall | undefined;
  let lastHeardAt = 0;
  await events.each((activity) => {
    const { kind, at } = activity;
    // Of a call that the model makes while it compacts the conversation, Copilot records only the hooks.
    if (kind === "hook" && activity.name === "postToolUse" && state.pending.size === 0 && lastHeardAt > 0)
      work.push({ span: [lastHeardAt, at + 1], command: null });
    lastHeardAt = at;
    // A call that a killed Copilot was making never ends.
    if (kind === "prompt" && !activity.subagent && !activity.midTurn && activity.source === "user") {
      state.pending.clear();
      state.dialogs.clear();
    }
    if (kind === "background" && justEnded && !state.jobs.includes(activity.key)) jobs.set(activity.key, justEnded);
    justEnded = kind === "tool-end" ? state.pending.get(activity.callId)?.call : undefined;
    if (kind === "tool-end" && activity.ok && justEnded?.command) {
      // A subagent's background commands are not followed.
      const unfollowed = activity.subagent && activity.exitCode === null;
      if (unfollowed || LEAVES_A_PROCESS.test(justEnded.command)) leftRunning.push(justEnded);
    }
    state.follow(activity);
    if (!state.turnOpen && state.background.size === 0) leftRunning = [];
    const calls = [...state.pending.values()].map(({ call }) => call).filter(mayWrite);
    // A call that waits in a dialog does not run.
    const running = [
      ...(calls.length > state.dialogs.size ? calls : []),
      ...state.jobs.flatMap((key) => jobs.get(key) ?? []),
      ...leftRunning,
    ];
    for (const [call, { span }] of open) {
      if (running.includes(call)) continue;
      span[1] = at + 1;
      open.delete(call);
    }
    for (const call of new Set(running)) {
      if (open.has(call)) continue;
      const { command, writes } = call;
      const begun: Work = { span: [kind === "dialog" ? at - AFTER_DIALOG_MS : at, Infinity], command, writes };
      open.set(call, begun);
      work.push(begun);
    }
  });
  return work;
}

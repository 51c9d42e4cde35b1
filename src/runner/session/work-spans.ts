import type { SessionEvents } from "../../agent/port";
import { mayWrite, type Span } from "../../goal/authorship";
import { SessionState } from "./session-state";

/** The transcript does not show when such a process ends, so it is taken to last for the rest of the turn. */
const LEAVES_A_PROCESS = /(?<![&>|<])&(?![&>])|\b(?:nohup|setsid|disown|Start-(?:Process|Job))\b/;
/** A call that was allowed starts at once, and a file's time comes from a coarser clock. */
const AFTER_DIALOG_MS = 20;

/** When a tool call or a command of the agent's was running that could write. Null if there is no transcript. */
export async function workSpans(events: SessionEvents): Promise<Span[] | null> {
  if (!events.exists) return null;
  const state = new SessionState();
  const spans: Span[] = [];
  const leaving = new Set<string>();
  let leftAProcess = false;
  await events.each((activity) => {
    const { kind, at } = activity;
    // A call that a killed Copilot was making never ends.
    if (kind === "prompt" && !activity.subagent && !activity.midTurn && activity.source === "user") {
      state.pending.clear();
      state.dialogs.clear();
    }
    state.follow(activity);
    if (kind === "tool-end") leftAProcess ||= activity.ok && leaving.delete(activity.callId);
    if (kind === "tool-start" && LEAVES_A_PROCESS.test(activity.call.command ?? "")) leaving.add(activity.callId);
    leftAProcess &&= state.turnOpen;
    const calls = [...state.pending.values()].filter(({ call }) => mayWrite(call)).length;
    // A call that waits in a dialog does not run.
    const working = calls > state.dialogs.size || state.background.size + state.detached.size > 0 || leftAProcess;
    const last = spans.at(-1);
    if (last?.[1] === Infinity) last[1] = working ? Infinity : at + 1;
    else if (working) spans.push([kind === "dialog" ? at - AFTER_DIALOG_MS : at, Infinity]);
  });
  return spans;
}

import type { Agent } from "../../agent/port";
import type { Engine } from "../../engine/engine";
import type { ToolCall } from "../../goal/activity";
import { isFinal } from "../../goal/records";
import { modelCallOf } from "../session/goal-session";

/** Our last prompt reaches the transcript within this long of the journal line that announces it. */
const LAST_PROMPT_MS = 30_000;

/** Counts what the agent spent and looked at after the goal's last owner had stopped reading the transcript. */
export async function recoverWork({ goal, spending, calls }: Engine, agent: Agent): Promise<void> {
  const ownerDied = goal.status === "active";
  if (goal.sessionId === null || goal.progress.passes === 0 || isFinal(goal.status)) return;
  if (!ownerDied && goal.progress.looked) return;
  const { createdAt, startedAt, updatedAt } = goal.times;
  const started = new Map<string, ToolCall>();
  let ours = true;
  await agent.events(goal.sessionId, "start").each((activity) => {
    // A prompt sent well after the journal's last line is the person's, in a Copilot of their own.
    if (activity.kind === "prompt" && activity.source === "user" && !activity.subagent) {
      ours &&= activity.at < updatedAt + LAST_PROMPT_MS;
    }
    if (!ours || activity.at < createdAt) return;
    if (activity.kind === "usage" && ownerDied && activity.at >= startedAt) spending.add(modelCallOf(activity));
    if (activity.kind === "tool-start") started.set(activity.callId, activity.call);
    if (activity.kind !== "tool-end") return;
    const call = started.get(activity.callId);
    started.delete(activity.callId);
    if (call !== undefined && activity.ok) calls.noteLook(call);
  });
  // A call that was cut off may have done its work.
  for (const call of started.values()) calls.noteLook(call);
}

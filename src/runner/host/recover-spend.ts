import type { Agent } from "../../agent/port";
import type { Engine } from "../../engine/engine";
import { modelCallOf } from "../session/goal-session";

/** Our last prompt reaches the transcript within this long of the journal line that announces it. */
const LAST_PROMPT_MS = 30_000;

/** Counts what the agent spent while the goal's last owner was dead, from the transcript. */
export async function recoverSpend({ goal, spending }: Engine, agent: Agent): Promise<void> {
  if (goal.sessionId === null || goal.status !== "active" || goal.progress.passes === 0) return;
  const { startedAt, updatedAt } = goal.times;
  let ours = true;
  await agent.events(goal.sessionId, "start").each((activity) => {
    // A prompt sent well after the journal's last line is the person's, in a Copilot of their own.
    if (activity.kind === "prompt" && activity.source === "user" && !activity.subagent) {
      ours &&= activity.at < updatedAt + LAST_PROMPT_MS;
    }
    if (activity.kind === "usage" && ours && activity.at >= startedAt) spending.add(modelCallOf(activity));
  });
}

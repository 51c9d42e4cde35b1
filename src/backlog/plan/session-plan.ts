import type { Agent } from "../../agent/port";
import type { ListItem } from "../lists/list";
import { type Plan, quoted } from "./plan-file";

/**
 * The plan that the agent's own plan mode has made in a session, if any. Its open todos are the items, and may be
 * none; its prose is their context; and the objective is what the person asked for in that mode.
 */
export async function planOfSession(agent: Agent, sessionId: string): Promise<Plan | undefined> {
  const { text, steps } = await agent.plan(sessionId);
  const open = steps.filter(({ status }) => status !== "done");
  if (text.trim() === "" && open.length === 0) return undefined;
  const items = open.map(
    ({ id, title, description, after }): ListItem => ({
      ...{ key: id, title: title || id, details: quoted(description), after, mark: "open" },
      ...{ requirements: [], tasks: [], checks: [] },
    }),
  );
  const objective = (await askedInPlanMode(agent, sessionId)) || text.trim() || (items[0]?.title ?? "");
  return { objective, requirements: [], items, assumptions: [], notes: text };
}

async function askedInPlanMode(agent: Agent, sessionId: string): Promise<string> {
  let asked: string[] = [];
  // A session may begin in plan mode, which no event then says.
  let isPlanning = true;
  await agent.events(sessionId, "start").each((activity) => {
    if (activity.subagent) return;
    if (activity.kind === "mode") isPlanning = activity.mode === "plan";
    if (activity.kind === "mode" && isPlanning) asked = [];
    if (activity.kind === "prompt" && activity.source === "user" && isPlanning) asked.push(activity.text.trim());
  });
  return asked.join("\n\n");
}

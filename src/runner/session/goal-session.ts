// Rules for a goal's session that hold whether a host follows it live or each hook catches up by itself.

import type { Engine } from "../../engine/engine";
import type { Activity } from "../../goal/activity";
import { audit } from "../../goal/audit";
import { realPath } from "../../store/paths";

/** What the main agent's session means for an active goal. `personAborts`: an abort is the person's doing. */
export function heedSession({ record, goal, person }: Engine, activity: Activity, personAborts: boolean): void {
  if (activity.kind === "compacted") record.append({ type: "compacted" });
  // What happened before the goal was resumed is not the person's answer to it.
  if (activity.at < goal.times.startedAt) return;
  if (activity.kind === "abort" && personAborts) person.pause("Paused: you interrupted Copilot.");
  if (activity.kind === "rewound") person.pause("Paused: you rewound the conversation.");
  if (activity.kind === "moved" && realPath(activity.cwd) !== goal.cwd)
    person.pause("Paused: Copilot moved to another folder. Resume to carry the goal over.");
}

/** Under autopilot, `task_complete` is a claim. Resolves with why it is denied, until the audit holds. */
export async function judgeTaskComplete(engine: Engine, summary: string): Promise<string | undefined> {
  const active = (): boolean => engine.goal.status === "active";
  await engine.evidence.readFiles();
  if (!active() || audit(engine.goal).verdict !== "refused") return undefined;
  const reply = await engine.handle({ verb: "finish", actor: "agent", via: "tool", input: { summary } }, true);
  return reply.ok || !active() ? undefined : reply.error;
}

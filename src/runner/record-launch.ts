import type { Engine } from "../engine/engine";
import type { GoalLaunch } from "../goal/story";

/** Records how the agent was started, once the goal is active. A run that cannot resume it leaves the earlier record. */
export function recordLaunch({ goal, record, session }: Engine, launch: GoalLaunch): void {
  const noteOnceActive = (): void => {
    if (goal.status !== "active") return;
    record.off("change", noteOnceActive);
    session.noteLaunch(launch);
  };
  record.on("change", noteOnceActive);
  noteOnceActive();
}

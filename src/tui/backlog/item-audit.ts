import type { Agent } from "../../agent/port";
import type { Engine } from "../../engine/engine";
import { localEngine } from "../../integrations/requests/dispatch";
import type { ItemAudit } from "../../panes/board-source";
import { ownGoal } from "../../runner/host/ownership";
import { stateHome } from "../../store/home";

/** The audit of an item that is not in the main pane. `onDecided` is called once it is approved or rejected. */
export async function itemAudit(goalId: string, agent: Agent, onDecided: () => void): Promise<ItemAudit> {
  const reader = await localEngine(stateHome(agent.env), goalId, agent.env);
  const decide = async (verb: (engine: Engine) => Promise<unknown>): Promise<void> => {
    const { engine, release } = await ownGoal(goalId, agent);
    await verb(engine).finally(release);
    onDecided();
  };
  return {
    goal: reader.record.view(),
    actions: {
      approve: (note) => decide(({ person }) => person.approve(note)),
      reject: (note, keepTests) => decide(({ person }) => person.resume(note, keepTests)),
      loadDiff: (from, to) => reader.diff(from, to),
    },
  };
}

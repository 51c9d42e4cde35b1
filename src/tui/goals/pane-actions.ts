import { parseSetting } from "../../config/goal-options";
import type { Engine } from "../../engine/engine";
import { GoalError } from "../../goal/errors";
import type { GoalDraft } from "../../goal/settings";
import type { PaneActions } from "../../panes/actions";
import type { InterviewFlow } from "../interview/interview-flow";
import type { Commands } from "./commands";
import type { CurrentGoal } from "./current-goal";
import { loadLog } from "./load-log";
import type { Opening } from "./opening";
import type { Resuming } from "./resuming";

interface Parts {
  current: CurrentGoal;
  opening: Pick<Opening, "prepare" | "startFromDialog">;
  resuming: Pick<Resuming, "resume">;
  commands: Commands;
  interviews: InterviewFlow;
  agentIsWorking(): boolean;
}

export function paneActions({
  current,
  opening,
  resuming,
  commands,
  interviews,
  agentIsWorking,
}: Parts): Omit<PaneActions, "saveLayout" | "detach"> {
  return {
    prepareGoal: () => opening.prepare(),
    openGoal: (draft) => opening.startFromDialog(draft),
    editGoal: async (draft) => editGoal(current.requireOpen(), draft),
    pause: async () => current.requireOpen().person.pause(),
    resume: () => resuming.resume(),
    close: (how, note) => current.close(how, note),
    approve: (note) => current.requireOpen().person.approve(note),
    async reject(note, keepTests): Promise<void> {
      await current.followUpIfComplete(note);
      await resuming.resume(note, keepTests);
    },
    async commit(): Promise<string> {
      const { commitGoal } = await import("../../landing/commit-goal");
      return current.shown === null ? "" : (await commitGoal(current.shown)).text;
    },
    runChecks: () => runChecks(current.requireOpen()),
    addItem: async (text) => current.requireOpen().person.editQueue({ action: "add", text }),
    reorderItems: async (order) => reorder(current.requireOpen(), order),
    strikeItem: async (id) => current.requireOpen().person.editQueue({ action: "strike", id }),
    set: async (name, value) => current.requireOpen().person.amend({ options: parseSetting(name, value) }),
    loadDiff: async (from, to) => (await current.shown?.diff(from, to)) ?? "",
    loadRestoreDiff: async (target) => {
      const engine = current.shown ?? current.requireOpen();
      const { from, to } = await engine.goingBack.plan(target);
      return engine.diff(from, to);
    },
    restore: (target) => (current.shown ?? current.requireOpen()).goingBack.restore(target, agentIsWorking()),
    loadLog,
    submitCommand: (line) => commands.run(line),
    interview: (request) => interviews.run(request),
    plan: (draft) => commands.plan(draft),
  };
}

async function editGoal({ person, goal }: Engine, draft: GoalDraft): Promise<void> {
  person.amend(draft);
  // A check kept the goal from starting, so this edit is meant to fix that check.
  if (goal.cause === "check-setup") await person.resume();
}

async function runChecks(engine: Engine): Promise<void> {
  const { goal, record, evidence } = engine;
  const { signal } = record;
  try {
    // A run that came before the baseline would leave the goal with none.
    if (goal.evidence.baseline === null && goal.progress.passes === 0) {
      const fault = await evidence.takeBaseline();
      if (fault !== undefined) throw new GoalError(fault.reason);
    } else await evidence.runChecks();
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

function reorder({ goal, person }: Engine, order: string[]): void {
  for (const [place, id] of order.filter((id) => goal.items.has(id)).entries()) {
    const by = place - [...goal.items.keys()].indexOf(id);
    if (by !== 0) person.editQueue({ action: "move", id, by });
  }
}

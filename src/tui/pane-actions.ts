import { readFile } from "node:fs/promises";
import { parseSetting } from "../config/goal-options";
import type { Engine } from "../engine/engine";
import { GoalError } from "../goal/errors";
import type { GoalDraft } from "../goal/settings";
import type { CheckView } from "../goal/view";
import type { Closing, PaneActions } from "../panes/actions";
import { runCommand } from "./commands";
import { InterviewFlow } from "./interview/interview-flow";
import { resumeGoal } from "./resuming";
import type { Shell } from "./shell";

/** What the panes' keys and dialogs do to the goal. */
export function paneActions(shell: Shell): Omit<PaneActions, "saveLayout"> {
  const interviews = new InterviewFlow(shell);
  return {
    prepareGoal: () => shell.opening.prepare(),
    openGoal: (draft) => shell.opening.start(draft),
    editGoal: (draft) => editGoal(shell, draft),
    pause: async () => shell.requireOpen().person.pause(),
    resume: () => resumeGoal(shell),
    close: (how, note) => closeGoal(shell, how, note),
    approve: () => shell.requireOpen().person.approve(),
    reject: (note) => resumeGoal(shell, note),
    runChecks: () => runChecks(shell.requireOpen()),
    addItem: async (text) => shell.requireOpen().person.editQueue({ action: "add", text }),
    reorderItems: async (order) => reorder(shell.requireOpen(), order),
    strikeItem: async (id) => shell.requireOpen().person.editQueue({ action: "strike", id }),
    set: async (name, value) => shell.requireOpen().person.amend({ options: parseSetting(name, value) }),
    loadDiff: async (from, to) => (await shell.host.engine?.diff(from, to)) ?? "",
    loadLog,
    submitCommand: (line) => runCommand(shell, line),
    interview: () => interviews.run(),
  };
}

export async function closeGoal(shell: Shell, how: Closing, note: string): Promise<void> {
  const engine = shell.requireOpen();
  if (how === "override") return engine.person.approve();
  if (how === "complete") {
    if (await engine.person.close()) return;
    throw new GoalError(`The audit does not hold on the files as they are now. ${shell.chord("audit")} shows why.`);
  }
  const input = how === "block" ? { blockers: [note] } : {};
  const reply = await engine.handle({ verb: how, actor: "person", via: "command", input }, false);
  if (!reply.ok) throw new GoalError(reply.error);
}

async function editGoal(shell: Shell, draft: GoalDraft): Promise<void> {
  const { person, goal, setupFault } = shell.requireOpen();
  person.amend(draft);
  // The goal never got going, and this edit was to mend that.
  if (setupFault !== null && goal.reason === setupFault) await person.resume();
}

async function runChecks(engine: Engine): Promise<void> {
  const { goal, record, evidence } = engine;
  const { signal } = record;
  try {
    // A run that came before the baseline would leave the goal with none.
    if (goal.evidence.baseline === null && goal.progress.passes === 0) {
      const fault = await evidence.takeBaseline(engine.despiteSetup);
      if (fault !== undefined) throw new GoalError(fault);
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

/** Only the newest logs are kept. */
async function loadLog({ log, excerpt }: CheckView): Promise<string> {
  return log === null ? excerpt : readFile(log, "utf8").catch(() => excerpt);
}

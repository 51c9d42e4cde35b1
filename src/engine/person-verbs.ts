import { Transcript, transcriptPath } from "../agent/copilot/transcript";
import { approval, conclusion } from "../goal/audit";
import { checkpointOf, liftBlockers, type QueueEdit, queueEditOf } from "../goal/checkpoint";
import { GoalError } from "../goal/errors";
import type { NewEvent } from "../goal/events";
import { currentSnapshot, type Goal } from "../goal/goal";
import { redact } from "../goal/redact";
import { parseReport } from "../goal/report";
import { replaceRequirements } from "../goal/requirements";
import type { GoalDraft } from "../goal/settings";
import { spentLimit } from "../policy/limits";
import type { Engine } from "./engine";
import { briefingOf, termsOf } from "./open-goal";

const PAUSED_BY_PERSON = "Paused by you.";

/** What only the person may do to a goal. */
export class PersonVerbs {
  readonly #engine: Engine;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  pause(reason: string = PAUSED_BY_PERSON): void {
    this.#engine.record.requireOpen();
    this.#engine.record.halt({ outcome: "interrupted", reason });
  }

  /** `feedback` is a note for the agent, as when the person rejects its work. */
  async resume(feedback: string | null = null): Promise<void> {
    const { record, goal } = this.#engine;
    record.requireOpen();
    if (goal.status === "active" && feedback === null) return;
    const limit = spentLimit(goal);
    if (limit !== undefined) throw new GoalError(limit.reason);
    await this.#creditEdits();
    record.decide((latest) => [...liftBlockers(latest), { type: "resumed", feedback: feedback && redact(feedback) }]);
  }

  /** Changes the terms. Options that the draft leaves out stay as they are. */
  amend(draft: Partial<GoalDraft>): void {
    const { record } = this.#engine;
    record.decide((goal) => {
      record.requireOpen();
      const { objective, settings } = termsOf({ objective: goal.objective, options: {}, ...draft }, goal.settings);
      const changed = Object.entries(settings).filter(
        ([key, value]) => JSON.stringify(value) !== JSON.stringify(goal.settings[key as keyof typeof settings]),
      );
      const amended: NewEvent = {
        type: "amended",
        settings: Object.fromEntries(changed),
        ...(objective !== goal.objective && { objective }),
        ...changedRequirements(goal, draft.options?.require),
      };
      const briefing = checkpointOf(goal, { ...briefingOf(draft), requirements: [] }, "person", null).event;
      return Object.keys(briefing.notes).length > 0 ? [amended, briefing] : [amended];
    });
  }

  editQueue(edit: QueueEdit): void {
    const { record } = this.#engine;
    record.requireOpen();
    record.decide((goal) => [queueEditOf(goal, edit)]);
  }

  /** Completes the goal if the audit holds on today's files. Resolves with whether it did. */
  async close(): Promise<boolean> {
    const { record, evidence, goal } = this.#engine;
    await this.#lookAgain();
    if (goal.claim !== null) await evidence.examineForPerson();
    record.decide((latest) => [conclusion(latest) ?? []].flat().filter(({ type }) => type === "completed"));
    return goal.status === "complete";
  }

  /** Completes the goal on the person's word. The receipt lists every line that this overrides. */
  async approve(): Promise<void> {
    await this.#lookAgain();
    this.#engine.record.decide((goal) => [approval(goal)]);
  }

  async #lookAgain(): Promise<void> {
    this.#engine.record.requireOpen();
    await this.#creditEdits();
    await this.#engine.evidence.readFiles();
  }

  /** Edits made while the goal waited, with nothing of the agent's running, are the person's. */
  async #creditEdits(): Promise<void> {
    const { record, goal, project, evidence, surroundings } = this.#engine;
    const { sessionId } = goal;
    const rest = goal.evidence.idleSince;
    if (rest === null) return;
    let agentWorked = false;
    const path = sessionId === null ? null : transcriptPath(surroundings.env, sessionId);
    await (path === null ? null : new Transcript(path, { from: rest.offset }))?.each(({ kind }) => {
      agentWorked ||= kind === "tool-start" || kind === "rewound";
    });
    await evidence.readFiles();
    const snapshot = currentSnapshot(goal);
    if (agentWorked || snapshot === null || snapshot === rest.snapshot) return;
    const files = (await project.changes(rest.snapshot, snapshot)).map(({ path }) => path);
    record.append({ type: "person-edited", snapshot, files });
  }
}

function changedRequirements(goal: Goal, texts: string[] | undefined): { requirements?: Goal["requirements"] } {
  if (texts === undefined) return {};
  const requirements = replaceRequirements(goal.requirements, parseReport({ requirements: texts }).requirements ?? []);
  return JSON.stringify(requirements) === JSON.stringify(goal.requirements) ? {} : { requirements };
}

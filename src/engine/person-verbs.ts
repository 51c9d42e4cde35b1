import { HARMLESS } from "../config/secret-sources";
import { approval, conclusion } from "../goal/audit";
import { type StopCause, stopFor } from "../goal/causes";
import { checkpointOf, liftBlockers, type QueueEdit, queueEditOf } from "../goal/checkpoint";
import { GoalError } from "../goal/errors";
import type { NewEvent } from "../goal/events";
import { currentSnapshot, type Goal } from "../goal/goal";
import { storableNote } from "../goal/note";
import type { Requirement } from "../goal/records";
import { parseReport } from "../goal/report";
import { replaceRequirements } from "../goal/requirements";
import { withWholeApp } from "../goal/served-app";
import type { GoalDraft } from "../goal/settings";
import { withWholeMeasure } from "../goal/target";
import { spentLimit } from "../policy/limits";
import type { ProjectFiles } from "../proof/project-files";
import { saveNotifyUrl } from "../store/notify-url";
import { describeAdded } from "../workspace/snapshots/masked-files";
import type { Authors } from "./authors";
import { addDetectedChecks } from "./claim-evidence";
import type { EventWriter } from "./event-writer";
import type { Evidence } from "./evidence";
import { briefingOf, termsOf } from "./open-goal";

/** Whether the agent could have changed a file since this point in its session's transcript. */
export type AgentActedSince = (sessionId: string, offset: number) => Promise<boolean>;

/** What only the person may do to a goal. */
export class PersonVerbs {
  readonly #writer: EventWriter;
  readonly #evidence: Evidence;
  readonly #project: ProjectFiles;
  readonly #authors: Authors;
  readonly #agentActedSince: AgentActedSince;

  constructor(
    writer: EventWriter,
    evidence: Evidence,
    project: ProjectFiles,
    authors: Authors,
    agentActedSince: AgentActedSince,
  ) {
    this.#writer = writer;
    this.#evidence = evidence;
    this.#project = project;
    this.#authors = authors;
    this.#agentActedSince = agentActedSince;
  }

  pause(cause: StopCause = "paused-by-person", detail?: string): void {
    this.#writer.record.requireOpen();
    this.#writer.stop(stopFor(cause, detail));
  }

  /** `feedback` is a note for the agent, as when the person rejects its work. `keepTests` accepts the changed tests. */
  async resume(feedback: string | null = null, keepTests: boolean = false): Promise<void> {
    const { record, goal } = this.#writer;
    record.requireOpen();
    if (goal.status === "active" && feedback === null) return;
    const limit = spentLimit(goal);
    if (limit !== undefined) throw new GoalError(limit.reason);
    const note = feedback && storableNote(feedback);
    const keptTests = keepTests ? this.#acceptTests() : undefined;
    if (keptTests !== undefined) await this.#project.acceptIgnoredChanges({ files: keptTests });
    await this.recordEdits();
    const resumed = { type: "resumed", feedback: note, keptTests } as const;
    this.#writer.decide((latest) => [...liftBlockers(latest), resumed]);
  }

  /** Resumes the goal if it can go on. If a limit is spent, that becomes the reason why it stays stopped. */
  async resumeIfPossible(): Promise<void> {
    const { goal } = this.#writer;
    // More passes cannot settle what only a person can, and a scheduled run would pay for them each time.
    if (goal.status === "review") return;
    const limit = spentLimit(goal);
    if (limit === undefined) await this.resume();
    else this.#writer.append(limit);
  }

  /** Changes the terms. Options that the draft leaves out stay as they are. */
  amend(draft: Partial<GoalDraft>): void {
    this.#writer.decide((goal) => {
      this.#writer.record.requireOpen();
      const { objective, settings } = termsOf({ objective: goal.objective, options: {}, ...draft }, goal.settings);
      const changed = Object.entries(withWholeApp(withWholeMeasure(settings, goal.settings), goal.settings)).filter(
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
    saveNotifyUrl(this.#writer.record.dir, draft.options?.notifyUrl);
  }

  /** Adds the detected checks now, if `--detect-checks` has just been set. */
  detectChecks(): Promise<void> {
    return addDetectedChecks(this.#writer);
  }

  editQueue(edit: QueueEdit): void {
    this.#writer.record.requireOpen();
    this.#writer.decide((goal) => [queueEditOf(goal, edit)]);
  }

  /** Completes the goal if the audit holds on today's files. Resolves with whether it did. */
  async close(): Promise<boolean> {
    const { goal } = this.#writer;
    await this.#readFiles();
    if (goal.claim !== null) await this.#evidence.gatherForPerson();
    this.#writer.decide((latest) => [conclusion(latest) ?? []].flat().filter(({ type }) => type === "completed"));
    return goal.status === "complete";
  }

  /** Completes the goal on the person's word. The receipt lists every line that this overrides. */
  async approve(note: string = ""): Promise<void> {
    const approved = { type: "approved", note: storableNote(note) } as const;
    await this.#readFiles();
    await this.#refuseSecrets();
    this.#writer.decide((goal) => [approved, approval(goal)]);
  }

  /** What would be committed has a mask where the secret is, and so is not the work that the person means. */
  async #refuseSecrets(): Promise<void> {
    const { goal } = this.#writer;
    const [from, to] = [goal.evidence.baseline?.snapshot, currentSnapshot(goal)];
    if (!from || !to) return;
    const files = await this.#project.filesWithSecrets(from, to);
    const secrets = await describeAdded(files, () => this.#authors.personsOwnFiles(from, to));
    if (!secrets) return;
    throw new GoalError(
      `This cannot be approved, since ${secrets}. Take it out, or send the goal back. If the value is no secret, set ${HARMLESS} to its variable's name, and start goal-shell or goalctl again.`,
    );
  }

  /** Accepts the changed tests as the last audit showed them, and returns their files. */
  #acceptTests(): string[] {
    const { integrity } = this.#writer.goal.evidence;
    if (integrity === null || integrity.verdict === "intact" || integrity.files.length === 0) return [];
    this.#writer.append({ type: "tests-accepted", snapshot: integrity.snapshot, files: integrity.files });
    return integrity.files;
  }

  async #readFiles(): Promise<void> {
    this.#writer.record.requireOpen();
    await this.recordEdits();
    await this.#evidence.readFiles();
  }

  /** Edits made while the goal was stopped and the agent was idle are the person's. */
  async recordEdits(): Promise<void> {
    const { goal } = this.#writer;
    const { idleSince } = goal.evidence;
    if (idleSince === null || goal.times.closedAt !== null) return;
    const { offset } = idleSince;
    const agentActed =
      goal.sessionId !== null && offset !== null && (await this.#agentActedSince(goal.sessionId, offset));
    await this.#evidence.readFiles();
    const snapshot = currentSnapshot(goal);
    if (agentActed || snapshot === null) return;
    await this.#project.acceptIgnoredChanges({ since: goal.authorship.rest?.since });
    if (snapshot === idleSince.snapshot) return;
    const files = (await this.#project.changes(idleSince.snapshot, snapshot)).map(({ path }) => path);
    this.#writer.append({ type: "person-edited", snapshot, files });
  }
}

function changedRequirements(goal: Goal, texts: string[] | undefined): { requirements?: Requirement[] } {
  if (texts === undefined) return {};
  const requirements = replaceRequirements(goal.requirements, parseReport({ requirements: texts }).requirements ?? []);
  return JSON.stringify(requirements) === JSON.stringify(goal.requirements) ? {} : { requirements };
}

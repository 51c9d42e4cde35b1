import { attemptViews } from "../goal/attempts";
import { bestPass, filesByPass } from "../goal/best-pass";
import { GoalError } from "../goal/errors";
import type { SnapshotId } from "../goal/evidence";
import type { RestoreTarget } from "../goal/going-back";
import { redact } from "../goal/redact";
import { listSome, oneLine, plural } from "../goal/text";
import type { ProjectFiles } from "../proof/project-files";
import type { EventWriter } from "./event-writer";
import type { Evidence } from "./evidence";
import type { PersonVerbs } from "./person-verbs";

/** What a restore would do. `name` completes "the files as they were …". */
export interface RestorePlan {
  from: SnapshotId;
  to: SnapshotId;
  name: string;
}

interface Parts {
  evidence: Evidence;
  project: ProjectFiles;
  person: PersonVerbs;
}

/** Puts the working files back as they were earlier: on the person's word, or to begin a new attempt. */
export class GoingBackVerbs {
  readonly #writer: EventWriter;
  readonly #parts: Parts;

  constructor(writer: EventWriter, parts: Parts) {
    this.#writer = writer;
    this.#parts = parts;
  }

  /** Finds the files that `target` means. It changes nothing. */
  async plan(target: RestoreTarget): Promise<RestorePlan> {
    const { goal } = this.#writer;
    const from = await this.#parts.project.snapshot();
    if (target === "undo") {
      // A restore that failed or was killed replaced nothing, so its record is passed over.
      const to = goal.goingBack.replaced.findLast((snapshot) => snapshot !== from);
      if (to === undefined) throw new GoalError("There is no restore to undo.");
      return { from, to, name: "before the last restore" };
    }
    const passes = filesByPass(goal);
    const found = target === "best" ? bestPass(goal) : passes.find(({ pass }) => pass === target);
    if (found !== undefined) {
      return { from, to: found.snapshot, name: found.pass === 0 ? "before any work" : `after pass ${found.pass}` };
    }
    if (passes.length === 0)
      throw new GoalError("This goal has no saved copy of the files yet, so there is nothing to go back to.");
    const known = listSome(
      passes.map(({ pass }) => String(pass)),
      12,
    );
    throw new GoalError(
      `There are no files of pass ${target}. There are those of ${known}, where 0 is before any work.`,
    );
  }

  /** The person's restore. Resolves with a sentence that says what it did. */
  async restore(target: RestoreTarget, agentIsWorking: boolean): Promise<string> {
    const { goal } = this.#writer;
    const { evidence, person } = this.#parts;
    if (goal.status === "active") {
      throw new GoalError("The goal is active, so the agent may be at work. Pause it first, with `goalctl pause`.");
    }
    if (agentIsWorking) throw new GoalError("Copilot is still at work. Wait for its turn to end, or interrupt it.");
    await evidence.idle();
    await person.recordEdits();
    const plan = await this.plan(target);
    if (plan.from === plan.to) return `The files are already as they were ${plan.name}.`;
    const changed = await this.#apply(plan);
    return `Put ${plural(changed, "file")} back as they were ${plan.name}. \`goalctl restore --undo\` takes this back.`;
  }

  /** Begins the next attempt from the best files so far. Files that the person has edited stay as they are. */
  async startAttempt(lastMessage: string): Promise<void> {
    const { goal } = this.#writer;
    const { project, evidence } = this.#parts;
    const { baseline, personEdits } = goal.evidence;
    const best = await this.plan("best");
    const changed = (await project.changes(baseline?.snapshot ?? best.from, best.from)).map(({ path }) => path);
    const theirs = personEdits.flatMap(({ files }) => files);
    const to = await project.withFilesOf(best.to, { snapshot: best.from, files: theirs });
    const note = [
      `Attempt ${attemptViews(goal).length} stalled: ${goal.progress.pass?.note}.`,
      changed.length > 0 && `It had changed ${listSome(changed, 10)}.`,
      lastMessage.trim() !== "" && `Its last words: ${lastMessage}`,
    ];
    if (to !== best.from) await this.#apply({ ...best, to });
    const { fallbackModel, builderModel } = goal.settings;
    this.#writer.append({
      type: "attempt-started",
      firstPass: goal.progress.passes + 1,
      model: fallbackModel ?? builderModel,
      note: oneLine(redact(note.filter(Boolean).join(" ")), 700),
    });
    await evidence.runChecksIfStale();
  }

  /** What is replaced is journalled first, so that it can be had back whatever happens next. */
  async #apply({ from, to, name }: RestorePlan): Promise<number> {
    const { project, evidence } = this.#parts;
    this.#writer.append({ type: "restoring", snapshot: from });
    const result = await project.applyChanges(from, to);
    if (!result.applied) {
      const paths = oneLine(listSome(result.conflicts), 300);
      throw new GoalError(
        `No file was restored, because ${paths} changed meanwhile or is ignored. Move it away, then try again.`,
      );
    }
    this.#writer.append({ type: "restored", snapshot: to, note: `Put the files back as they were ${name}` });
    await evidence.readFiles();
    return (await project.changes(from, to)).length;
  }
}

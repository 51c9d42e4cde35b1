import { attemptViews } from "../goal/attempts";
import { UNSURE } from "../goal/authorship";
import { bestPass, filesByPass } from "../goal/best-pass";
import { GoalError } from "../goal/errors";
import type { SnapshotId } from "../goal/evidence";
import type { RestoreTarget } from "../goal/going-back";
import { redact } from "../goal/redact";
import { listSome, oneLine, plural } from "../goal/text";
import type { ProjectFiles } from "../proof/project-files";
import type { CarriedEdits } from "../workspace/snapshots/carry-edits";
import type { Authors } from "./authors";
import type { EventWriter } from "./event-writer";
import type { Evidence } from "./evidence";
import type { PersonVerbs } from "./person-verbs";

/** What a restore would do. `name` completes "the files as they were …". */
export interface RestorePlan extends CarriedEdits {
  from: SnapshotId;
  name: string;
  /** The files that go back although a change to them may have been the person's. */
  unsure: string[];
}

interface EarlierFiles {
  snapshot: SnapshotId;
  /** The person's edits from this time on are not in it. */
  at: number;
  name: string;
}

class BranchSwitched extends GoalError {
  constructor(name: string, { was, now }: { was: string; now: string }) {
    const shown = (branch: string): string => (branch === "HEAD" ? "a detached HEAD" : `the branch ${branch}`);
    super(
      `No file was restored: the files as they were ${name} belong to ${shown(was)}, and you are now on ${shown(now)}. Switch back, then try again.`,
    );
  }
}

interface Parts {
  evidence: Evidence;
  project: ProjectFiles;
  person: PersonVerbs;
  authors: Authors;
}

/** Puts the working files back as they were earlier: on the person's word, or to begin a new attempt. */
export class GoingBackVerbs {
  readonly #writer: EventWriter;
  readonly #parts: Parts;

  constructor(writer: EventWriter, parts: Parts) {
    this.#writer = writer;
    this.#parts = parts;
  }

  /** Finds the files that `target` means, with the edits that the person has made since. It changes nothing. */
  async plan(target: RestoreTarget): Promise<RestorePlan> {
    const { project, authors } = this.#parts;
    const from = await project.snapshot();
    const earlier = target === "undo" ? await this.#beforeLastRestore(from) : this.#afterPass(target);
    const switched = await authors.branchSwitchSince(earlier.at);
    if (switched !== undefined) throw new BranchSwitched(earlier.name, switched);
    const { personSteps, unsure } = await authors.changes(from);
    const isLater = ({ at }: { at: number }): boolean => at >= earlier.at;
    const carried = await project.carryEdits({ from, to: earlier.snapshot }, personSteps.filter(isLater));
    const doubted = new Set(unsure.filter(isLater).map(({ path }) => path));
    const replaced = (await project.changes(from, carried.to)).map(({ path }) => path);
    return { from, name: earlier.name, ...carried, unsure: replaced.filter((path) => doubted.has(path)) };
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
    if (plan.from === plan.to) return `The files are already as they were ${plan.name}.${keptText(plan)}`;
    const changed = await this.#apply(plan);
    return `Put ${plural(changed, "file")} back as they were ${plan.name}.${keptText(plan)}${unsureText(plan)} \`goalctl restore --undo\` takes this back.`;
  }

  /** Begins the next attempt from the best files so far. On another branch, it goes on from the files as they are. */
  async startAttempt(lastMessage: string): Promise<void> {
    const { goal } = this.#writer;
    const { project, evidence } = this.#parts;
    const best = await this.plan("best").catch((error: unknown) => {
      if (!(error instanceof BranchSwitched)) throw error;
    });
    const now = best?.from ?? (await project.snapshot());
    const changed = (await project.changes(goal.evidence.baseline?.snapshot ?? now, now)).map(({ path }) => path);
    const note = [
      `Attempt ${attemptViews(goal).length} stalled: ${goal.progress.pass?.note}.`,
      changed.length > 0 && `It had changed ${listSome(changed, 10)}.`,
      lastMessage.trim() !== "" && `Its last words: ${lastMessage}`,
    ];
    if (best && best.to !== now) await this.#apply(best);
    if (best && best.unsure.length > 0) {
      const warning = `A new attempt put files back.${unsureText(best)} \`goalctl restore --undo\` takes this back.`;
      this.#writer.append({ type: "incident", note: warning });
      this.#writer.record.warn(warning);
    }
    const { fallbackModel, builderModel } = goal.settings;
    this.#writer.append({
      type: "attempt-started",
      firstPass: goal.progress.passes + 1,
      model: fallbackModel ?? builderModel,
      note: oneLine(redact(note.filter(Boolean).join(" ")), 700),
    });
    await evidence.runChecksIfStale();
  }

  #afterPass(target: "best" | number): EarlierFiles {
    const { goal } = this.#writer;
    const passes = filesByPass(goal);
    const found = target === "best" ? bestPass(goal) : passes.find(({ pass }) => pass === target);
    if (found !== undefined) {
      const { pass, snapshot } = found;
      const at = goal.authorship.firstSeen.get(snapshot) ?? 0;
      return { snapshot, at, name: pass === 0 ? "before any work" : `after pass ${pass}` };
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

  /** Only the files that the restore changed go back. */
  async #beforeLastRestore(now: SnapshotId): Promise<EarlierFiles> {
    const { project } = this.#parts;
    const last = this.#writer.goal.goingBack.restores.findLast(({ to, confirmed }) => confirmed || to === now);
    if (last?.to === undefined) throw new GoalError("There is no restore to undo.");
    const files = (await project.changes(last.from, last.to)).map(({ path }) => path);
    const snapshot = await project.withFilesOf(now, { snapshot: last.from, files });
    return { snapshot, at: last.at + 1, name: "before the last restore" };
  }

  /** What is replaced is journalled first, so that it can be had back whatever happens next. */
  async #apply({ from, to, name }: RestorePlan): Promise<number> {
    const { project, evidence } = this.#parts;
    this.#writer.append({ type: "restoring", snapshot: from, to });
    const result = await project.applyChanges(from, to);
    if (!result.applied) {
      const paths = oneLine(listSome(result.conflicts), 300);
      throw new GoalError(
        `No file was restored, because ${paths} changed meanwhile, is ignored, or has gained a secret and so has no saved copy. Move it away, then try again.`,
      );
    }
    this.#writer.append({ type: "restored", snapshot: to, note: `Put the files back as they were ${name}` });
    await evidence.readFiles();
    return (await project.changes(from, to)).length;
  }
}

function keptText({ kept, whole }: RestorePlan): string {
  const merged = kept.filter((path) => !whole.includes(path));
  return [
    merged.length > 0 ? ` Your own edits to ${oneLine(listSome(merged, 10))} were kept.` : "",
    whole.length > 0 ? ` Left as it is, since your edits overlap the goal's: ${oneLine(listSome(whole, 10))}.` : "",
  ].join("");
}

function unsureText({ unsure }: RestorePlan): string {
  return unsure.length > 0 ? ` ${UNSURE} ${oneLine(listSome(unsure, 10))}.` : "";
}

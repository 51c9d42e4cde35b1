import { readFile } from "node:fs/promises";
import rule from "../../config/prompts/swarm.md?raw";
import type { Engine } from "../engine/engine";
import { openGoal } from "../engine/open-goal";
import { liftBlockers } from "../goal/checkpoint";
import { messageOf } from "../goal/errors";
import type { GoalEvent, NewEvent } from "../goal/events";
import { isFinal, type Outcome } from "../goal/records";
import { redact } from "../goal/redact";
import { oneLine } from "../goal/text";
import type { WorkerView } from "../goal/view";
import { haltBeforePass } from "../policy/next-step";
import { fill } from "../prompts/template";
import { describeActivity, describeEvent } from "../runner/headless/progress";
import { runGoal } from "../runner/headless/run-goal";
import { replaceFile } from "../store/files";
import { stateHome } from "../store/home";
import { realPath } from "../store/paths";
import type { Move } from "../workspace/scratch/copy-files";
import { accountOf, briefingFrom, observationsOf } from "./carry-over";
import type { Work } from "./kept-work";
import { copyOf, goalIdFile } from "./places";
import { charge, retire } from "./retire";
import type { SharedPasses } from "./shared-passes";
import { workerArgs, workerDraft, workerEnv } from "./worker-terms";

/** What a worker shares with the others. */
export interface Crew {
  parent: Engine;
  passes: SharedPasses;
  /** The person's note on the last work, for each worker's first prompt. */
  feedback: string | null;
  /** Copies are made one at a time: each reads the index of the parent's latest snapshot. */
  copy(destination: string, signal: AbortSignal): Promise<void>;
  onChange(worker: Worker): void;
}

const LONGEST_DETAIL = 240;
const STATE_AFTER: Readonly<Record<Outcome, WorkerView["state"]>> = {
  achieved: "lost",
  review: "lost",
  stalled: "lost",
  blocked: "lost",
  error: "failed",
  exhausted: "stopped",
  interrupted: "stopped",
  cancelled: "stopped",
};

/** One headless Copilot, in a copy of the folder, under a goal of its own. */
export class Worker {
  readonly row: WorkerView;
  /** Its own goal's, while it runs. */
  engine: Engine | null = null;
  /** What kept it from running at all. */
  fault: string | null = null;
  /** Its work was the first to pass the audit. */
  won = false;
  readonly #crew: Crew;
  readonly #stopped = new AbortController();
  /** Its latest pass, as the parent counts them. */
  #pass: number | undefined;

  constructor(name: string, crew: Crew) {
    this.row = { name, state: "starting", passes: 0, credits: 0, detail: "copying the files" };
    this.#crew = crew;
  }

  /** Runs to an outcome, going on from `earlier` work if there is any, and clears up. Never rejects. */
  async run(earlier: Work | undefined): Promise<Work | null> {
    const { parent, passes } = this.#crew;
    try {
      await this.#work(earlier);
    } catch (error) {
      if (!this.#stopped.signal.aborted) this.fault = redact(messageOf(error));
    }
    this.engine = null;
    passes.release(this.row.name);
    const work = await retire(parent, this.row.name);
    this.#showEnd(work);
    return work;
  }

  stop(reason: string): void {
    this.#stopped.abort(reason);
  }

  /** Passes on what the person did to the parent goal. */
  follow(event: GoalEvent): void {
    const { engine } = this;
    if (engine === null || isFinal(engine.goal.status)) return;
    const { goal, record, person } = engine;
    const parent = this.#crew.parent.goal;
    if (event.type === "amended") person.amend(workerDraft(parent, { from: parent.cwd, to: goal.cwd }));
    if (event.type === "checkpoint" && event.by === "person") record.append(briefingFrom(parent, event.items, goal));
    if (event.type === "resumed" && goal.status === "active")
      record.append({ type: "resumed", feedback: event.feedback });
  }

  show(change: Partial<WorkerView>): void {
    Object.assign(this.row, change, change.detail !== undefined && { detail: oneLine(change.detail, LONGEST_DETAIL) });
    this.#crew.onChange(this);
  }

  async #work(earlier: Work | undefined): Promise<void> {
    const { goal, record, surroundings, despiteSetup } = this.#crew.parent;
    const { signal } = this.#stopped;
    const copy = copyOf(record.dir, this.row.name, goal.cwd);
    await this.#crew.copy(copy, signal);
    signal.throwIfAborted();
    const move: Move = { from: goal.cwd, to: realPath(copy) };
    const constraints = [fill(rule, { copy: move.to, root: move.from })];
    const draft = { ...workerDraft(goal, move), constraints };
    const { id } = openGoal(stateHome(surroundings.env), { draft, cwd: copy, by: "person", parent: goal.id });
    replaceFile(goalIdFile(record.dir, this.row.name), id);
    await runGoal({
      goalId: id,
      env: workerEnv(surroundings.env, move),
      copilotArgs: workerArgs(surroundings.copilotArgs, goal.cwd),
      despiteSetup,
      signal,
      onStart: (engine) => this.#start(engine, earlier),
      onActivity: (activity) => this.#tell(describeActivity(activity)),
    });
  }

  async #start(engine: Engine, earlier: Work | undefined): Promise<void> {
    const { parent, feedback } = this.#crew;
    const { goal, record, person } = engine;
    this.engine = engine;
    record.on("event", (event) => this.#hear(event, engine));
    record.on("change", () => this.#watch(engine));
    person.amend(workerDraft(parent.goal, { from: parent.goal.cwd, to: goal.cwd }));
    record.append(briefingFrom(parent.goal, [...parent.goal.items.values()], goal));
    record.append(accountOf(parent.goal, goal), ...verdictsOf(parent, engine));
    if (feedback !== null) record.append({ type: "resumed", feedback });
    this.#stopped.signal.throwIfAborted();
    this.show({ detail: "taking the baseline" });
    if (earlier?.patch) await this.#goOnFrom(earlier, earlier.patch, engine);
  }

  /** The patch goes in after the baseline, so that it is audited as this worker's own work. */
  async #goOnFrom(earlier: Work, patch: string, engine: Engine): Promise<void> {
    const { goal, record, project, evidence } = engine;
    const { parent } = this.#crew;
    engine.despiteSetup = parent.despiteSetup;
    await engine.prepare();
    if (goal.evidence.baseline === null) return;
    const { applied } = await project.applyPatch(await readFile(patch));
    if (!applied) {
      parent.record.warn(`${earlier.name} starts afresh: its earlier work no longer fits the files. It is in ${patch}`);
      return;
    }
    await evidence.readFiles();
    record.append(accountOf(earlier.goal, goal), ...observationsOf(earlier.goal, goal));
    record.append(...liftBlockers(goal), { type: "resumed", feedback: null });
    if (earlier.goal.sessionId !== null) record.append({ type: "attached", sessionId: earlier.goal.sessionId });
  }

  #hear(event: GoalEvent, { goal, record }: Engine): void {
    const { parent, passes } = this.#crew;
    const { name } = this.row;
    try {
      if (event.type === "spent") charge(parent, event, this.#pass);
      if (event.type === "pass-started") this.#pass = passes.begin(name);
    } catch (error) {
      parent.record.fail(error);
    }
    if (event.type === "pass-ended" && haltBeforePass(goal, "") === undefined && !passes.book(name)) {
      record.halt({ outcome: "exhausted", reason: "The shared passes are spent." });
    }
    if (event.type === "pass-started") this.show({ state: "working", passes: goal.progress.passes, detail: "" });
    else this.#tell(describeEvent(event, goal));
  }

  #watch({ goal, record: { live } }: Engine): void {
    this.show({ passes: goal.progress.passes, credits: goal.spend.credits });
    this.#tell(live.waiting?.text ?? (live.inspecting === null ? undefined : "the Inspector is reading the work"));
    for (const warning of live.warnings) this.#crew.parent.record.warn(warning);
  }

  #tell(detail: string | undefined): void {
    if (detail !== undefined && this.engine?.goal.status === "active") this.show({ detail });
  }

  #showEnd(work: Work | null): void {
    const goal = work?.goal;
    const { signal } = this.#stopped;
    const detail = this.fault ?? (goal?.reason || String(signal.reason ?? "Its work could not be kept."));
    const state = this.fault !== null ? "failed" : this.won ? "won" : STATE_AFTER[goal?.outcome ?? "interrupted"];
    this.show({ state, detail, ...(goal && { credits: goal.spend.credits }) });
  }
}

/** A verdict on the parent's files is not rolled again by sending workers after it. */
function verdictsOf(parent: Engine, worker: Engine): NewEvent[] {
  return observationsOf(parent.goal, worker.goal).filter(({ type }) => type === "inspected");
}

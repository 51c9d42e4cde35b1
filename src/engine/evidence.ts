import { Mutex } from "async-mutex";
import { audit } from "../goal/audit";
import { type Stop, stopFor } from "../goal/causes";
import { checkViews } from "../goal/check-state";
import { GoalError } from "../goal/errors";
import type { NewEvent } from "../goal/events";
import type { CheckRun, Files, SnapshotId } from "../goal/evidence";
import { currentSnapshot, type Goal } from "../goal/goal";
import { measureView } from "../goal/measure";
import { commandsOf, hasCommands } from "../goal/settings";
import type { ProjectFiles } from "../proof/project-files";
import type { Authors } from "./authors";
import {
  addDetectedChecks,
  examineGreenChecks,
  type Gathering,
  lookForObstacle,
  takeLateBaselines,
} from "./claim-evidence";
import type { EventWriter } from "./event-writer";
import { measureFault, setupFault } from "./setup-faults";

export interface AgentSide {
  authors: Authors;
  inspect(signal: AbortSignal): Promise<void>;
  matchSandbox(): Promise<void>;
  /** Ends the servers that the agent left running, and returns a sentence about them if there were any. */
  endServers(): Promise<string | undefined>;
}

/** Gathers a goal's evidence and journals it: snapshots, check runs, integrity and the Inspector's verdict. */
export class Evidence {
  #despiteSetup = false;
  /** The first prompt waits for this, so that the person can change the terms once they have seen the baseline. */
  afterBaseline: (() => Promise<void>) | null = null;
  readonly #writer: EventWriter;
  readonly #project: ProjectFiles;
  readonly #agent: AgentSide;
  /** Two runs of the checks at once would disturb each other. */
  readonly #oneAtATime = new Mutex();

  constructor(writer: EventWriter, project: ProjectFiles, agent: AgentSide) {
    this.#writer = writer;
    this.#project = project;
    this.#agent = agent;
  }

  get despiteSetup(): boolean {
    return this.#despiteSetup;
  }

  /** The person has seen that a check cannot start or does not end, and goes on anyway. */
  waiveSetupFaults(): void {
    this.#despiteSetup = true;
  }

  get busy(): boolean {
    return this.#oneAtATime.isLocked();
  }

  /** Resolves when all the work that was asked for so far has ended. */
  idle(): Promise<void> {
    return this.#oneAtATime.runExclusive(() => {});
  }

  /** Makes sure of the baseline and of fresh check results before any credit is spent. A set-up fault stops the goal. */
  async prepare(): Promise<void> {
    await this.#prepareResults();
    this.#prepareCopy();
  }

  /** The packages are copied for the experiments while the agent works. A lack of room is said now, not at the claim. */
  #prepareCopy(): void {
    const { record } = this.#writer;
    const { signal } = record;
    const { settings } = this.#goal;
    const snapshot = currentSnapshot(this.#goal);
    if (signal.aborted || snapshot === null || commandsOf(settings).length === 0) return;
    this.#project.prepareCopy({ snapshot, settings, signal }).catch((error: unknown) => {
      if (!signal.aborted && error instanceof GoalError) record.warn(`No experiment can run. ${error.message}`);
    });
  }

  async #prepareResults(): Promise<void> {
    const { signal } = this.#writer.record;
    await this.#agent.matchSandbox();
    if (signal.aborted) return;
    if (this.#goal.evidence.baseline === null) {
      const fault = await this.takeBaseline();
      if (fault !== undefined) this.#writer.stop(fault);
      this.#stopIfUnmeasurable();
      if (this.afterBaseline === null || signal.aborted) return;
      await this.afterBaseline();
    }
    await this.idle();
    signal.throwIfAborted();
    await this.readFiles();
    await this.runChecksIfStale();
    this.#stopIfUnmeasurable();
  }

  /**
   * Takes a snapshot, unless one was `justTaken`. If the files changed, repeats are counted afresh, starting with the
   * call `repeated`.
   */
  async readFiles(repeated: string | null = null, justTaken?: SnapshotId): Promise<void> {
    try {
      await this.#recordSnapshot(justTaken ?? (await this.#project.snapshot()), repeated);
    } catch (error) {
      this.#recordUnreadable(error);
    }
  }

  /** Runs the checks before any work. Resolves with the set-up fault that kept it from being recorded, if any. */
  takeBaseline(): Promise<Stop | undefined> {
    return this.#inTurn(async (signal) => {
      if (this.#goal.evidence.baseline !== null) return undefined;
      await addDetectedChecks(this.#writer);
      const { snapshot, runs, steady } = await this.#run(signal, true);
      for (const run of this.#despiteSetup ? [] : runs) {
        const fault = setupFault(run, this.#goal);
        if (fault !== undefined) return { ...stopFor("check-setup", fault), check: run.command };
      }
      const files: Files = { snapshot, changed: 0, outside: [] };
      this.#writer.append(...checked(runs), { type: "baseline", snapshot, steady }, { type: "snapshot", files });
      return undefined;
    });
  }

  runChecks(): Promise<void> {
    return this.#inTurn((signal) => this.#check(signal));
  }

  /** Runs the checks only if they have not run on these files. `justRead` saves reading them a second time. */
  async runChecksIfStale({ justRead = false }: { justRead?: boolean } = {}): Promise<void> {
    const stale = checkViews(this.#goal).some(({ state }) => state === "stale" || state === "unrun");
    const unsettled = [...this.#goal.evidence.lastRuns.values()].some(({ run }) => run.result === "unsettled");
    if (stale || unsettled || this.#goal.settings.detectChecks)
      await this.#inTurn((signal) => this.#check(signal, justRead ? this.#goal.evidence.files?.snapshot : undefined));
  }

  /** A claim always gets a fresh run, since ignored files can change too. */
  gatherForClaim(summary: string, changedTests: string[]): Promise<void> {
    return this.#inTurn(async (signal) => {
      const checkedAt = Date.now();
      await this.#check(signal);
      this.#writer.append({ type: "claimed", summary, changedTests, snapshot: currentSnapshot(this.#goal), checkedAt });
      await lookForObstacle(this.#gathering(signal), this.#agent.authors);
      await examineGreenChecks(this.#gathering(signal));
      if (audit(this.#goal).verdict === "inspect") await this.#agent.inspect(signal);
    });
  }

  /** Gathers all that can be known without a model, for a person who is about to decide. */
  gatherForPerson(): Promise<void> {
    return this.#inTurn(async (signal) => {
      await this.#check(signal);
      await examineGreenChecks(this.#gathering(signal));
    });
  }

  /** Runs other work, such as a commit, while no check runs. It goes on even if the goal stops. */
  between(work: () => Promise<void>): Promise<void> {
    return this.#inTurn(work, new AbortController().signal);
  }

  get #goal(): Goal {
    return this.#writer.goal;
  }

  #gathering(signal: AbortSignal): Gathering {
    return { writer: this.#writer, project: this.#project, signal };
  }

  #inTurn<Result>(
    work: (signal: AbortSignal) => Promise<Result>,
    signal: AbortSignal = this.#writer.record.signal,
  ): Promise<Result> {
    return this.#oneAtATime.runExclusive(() => {
      signal.throwIfAborted();
      return work(signal);
    });
  }

  async #run(signal: AbortSignal, baseline: boolean, start?: SnapshotId): ReturnType<ProjectFiles["runChecks"]> {
    const onStart = (running: string): void => this.#writer.record.show({ running });
    try {
      const { settings, evidence } = this.#goal;
      const baselineRuns = evidence.baseline?.runs;
      const ended = hasCommands(settings) ? await this.#agent.endServers() : undefined;
      const result = await this.#project.runChecks(settings, { signal, baseline, baselineRuns, start, onStart });
      signal.throwIfAborted();
      // A check that counted on such a server now fails, and the agent must learn why.
      const explained = (run: CheckRun): CheckRun => ({ ...run, excerpt: `${run.excerpt}\n\n${ended}`.trim() });
      return { ...result, runs: result.runs.map((run) => (ended && run.result === "fail" ? explained(run) : run)) };
    } finally {
      this.#writer.record.show({ running: null });
    }
  }

  async #check(signal: AbortSignal, start?: SnapshotId): Promise<void> {
    try {
      await addDetectedChecks(this.#writer);
      await takeLateBaselines(this.#gathering(signal));
      const { snapshot, runs } = await this.#run(signal, false, start);
      // With no run before the work, as in an imported goal, there is nothing that the checks could prove.
      if (this.#goal.evidence.baseline === null) this.#writer.append({ type: "baseline", snapshot, steady: false });
      await this.#recordSnapshot(snapshot, null);
      this.#writer.append(...checked(runs));
      this.#stopIfUnmeasurable();
    } catch (error) {
      signal.throwIfAborted();
      this.#recordUnreadable(error);
    }
  }

  #stopIfUnmeasurable(): void {
    const fault = measureFault(this.#goal);
    // With a fixed target the person may go on, since the work itself may make the measure run.
    const waived = this.#despiteSetup && typeof measureView(this.#goal)?.target === "number";
    if (fault !== undefined && !waived) this.#writer.stop(stopFor("check-setup", fault));
  }

  async #recordSnapshot(snapshot: SnapshotId, repeated: string | null): Promise<void> {
    const { settings, evidence } = this.#goal;
    const { baseline, personEdits } = evidence;
    const files = await this.#project.describe(baseline?.snapshot ?? snapshot, snapshot, settings, personEdits);
    if (JSON.stringify(files) === JSON.stringify(this.#goal.evidence.files)) return;
    const moved: NewEvent[] = snapshot === currentSnapshot(this.#goal) ? [] : [{ type: "files-moved", keep: repeated }];
    this.#writer.append({ type: "snapshot", files }, ...moved);
  }

  /** Files that cannot be read are unknown, never unchanged. */
  #recordUnreadable(error: unknown): void {
    if (!(error instanceof GoalError)) throw error;
    this.#writer.append({ type: "snapshot", files: null, error: error.message });
  }
}

function checked(runs: readonly CheckRun[]): NewEvent[] {
  return runs.map((run) => ({ type: "checked", run }));
}

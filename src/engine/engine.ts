import type { Activity } from "../goal/activity";
import { conclusion } from "../goal/audit";
import { GoalError } from "../goal/errors";
import type { SnapshotId } from "../goal/evidence";
import { currentSnapshot, type Goal } from "../goal/goal";
import { redact } from "../goal/redact";
import { parseReport } from "../goal/report";
import { statusText } from "../goal/status-text";
import { limitReached } from "../policy/limits";
import { ProjectFiles } from "../proof/project-files";
import { inspect } from "../runner/inspector";
import type { Surroundings } from "../runner/surroundings";
import type { Journal } from "../store/journal";
import { block, cancel, checkpoint, finish, haltedText } from "./agent-verbs";
import { refuseIfPersonOnly } from "./authority";
import { Evidence } from "./evidence";
import { GoalRecord } from "./goal-record";
import { Passes } from "./passes";
import { PersonVerbs } from "./person-verbs";
import type { Reply, Request } from "./requests";
import { ToolCalls } from "./tool-calls";

/** Every rule for one goal. A host keeps one alive; with no host, each command makes its own. */
export class Engine {
  readonly record: GoalRecord;
  readonly surroundings: Surroundings;
  readonly project: ProjectFiles;
  readonly evidence: Evidence;
  readonly calls: ToolCalls;
  readonly passes: Passes;
  readonly person: PersonVerbs;
  /** Why the baseline was not taken, while that is what stopped the goal. */
  setupFault: string | null = null;
  /** The person has seen the set-up fault and goes on anyway. */
  despiteSetup = false;

  constructor(journal: Journal, surroundings: Surroundings) {
    this.record = new GoalRecord(journal);
    this.surroundings = surroundings;
    this.project = new ProjectFiles({ root: this.goal.cwd, dir: journal.dir, env: surroundings.env });
    this.evidence = new Evidence(this.record, this.project, (signal) =>
      inspect(this.record, this.project, surroundings, signal),
    );
    this.calls = new ToolCalls(this.record, this.evidence);
    this.passes = new Passes(this.record, this.evidence, this.calls);
    this.person = new PersonVerbs(this);
  }

  get goal(): Goal {
    return this.record.goal;
  }

  /** Makes sure of the baseline before any credit is spent. A set-up fault pauses the goal. */
  async prepare(): Promise<void> {
    if (this.goal.evidence.baseline !== null) {
      const { signal } = this.record;
      await this.evidence.idle();
      signal.throwIfAborted();
      await this.evidence.readFiles();
      return this.evidence.runChecksIfStale();
    }
    this.setupFault = (await this.evidence.takeBaseline(this.despiteSetup)) ?? null;
    if (this.setupFault !== null) this.record.halt({ outcome: "error", reason: this.setupFault });
  }

  /** Enters a model call in the ledger, once. */
  spend({ id: key, credits, tokens, compaction, subagent }: Extract<Activity, { kind: "usage" }>): void {
    if (this.goal.spend.spentKeys.has(key)) return;
    const source = compaction ? "compaction" : subagent ? "subagent" : "main";
    this.record.append({ type: "spent", key, credits, tokens, source });
  }

  /** Whether the credit or time limit is reached. That stops the goal, unless all that is left is to seal its claim. */
  limitEndsTurn(unrecordedMs: number = 0): boolean {
    const limit = this.goal.status === "active" ? limitReached(this.goal, unrecordedMs) : undefined;
    if (limit !== undefined && conclusion(this.goal) === undefined) this.record.halt(limit);
    return limit !== undefined;
  }

  /** A unified diff; by default, from the baseline to the files as they are now. */
  async diff(from?: SnapshotId | null, to?: SnapshotId | null): Promise<string> {
    const { evidence, completion, settings } = this.goal;
    const end = to ?? completion?.snapshot ?? (await this.project.snapshot());
    return redact(await this.project.diff(from ?? evidence.baseline?.snapshot ?? end, end, settings));
  }

  /** Notes the files as the agent left them, so that later edits are known to be the person's. */
  async rest(transcriptOffset: number): Promise<void> {
    await this.evidence.readFiles();
    const snapshot = currentSnapshot(this.goal);
    if (snapshot !== null && this.goal.status !== "active") {
      this.record.append({ type: "rested", snapshot, offset: transcriptOffset });
    }
  }

  /** `turnFollows`: somebody will see the agent's turn end, and seal an accepted claim then. */
  async handle(request: Request, turnFollows: boolean): Promise<Reply> {
    const { signal } = this.record;
    try {
      const text = await this.#perform(request, turnFollows);
      return { ok: true, text, goal: this.record.view(), action: request.verb };
    } catch (error) {
      const stopped = signal.aborted && this.goal.status !== "active";
      if (!(error instanceof GoalError) && !stopped) throw error;
      const message = error instanceof GoalError ? error.message : haltedText(this.goal, request.actor);
      return { ok: false, error: message, goal: this.record.view() };
    }
  }

  async #perform(request: Request, turnFollows: boolean): Promise<string> {
    const { verb, actor } = request;
    refuseIfPersonOnly(verb, actor);
    if (verb === "status") return statusText(this.record.view(), actor);
    this.record.requireOpen();
    const report = parseReport(request.input);
    switch (verb) {
      case "checkpoint":
      case "update":
        return checkpoint(this, report, actor, verb === "checkpoint");
      case "finish":
        return finish(this, report, actor, turnFollows);
      case "block":
        return block(this, report, actor);
      case "cancel":
        return cancel(this, report, actor);
      case "close":
        return this.#perform({ ...request, verb: closingVerb(report.completionStatus) }, turnFollows);
      case "pause":
        this.person.pause();
        return this.goal.reason;
      case "resume":
        await this.person.resume();
        return "Resumed.";
      case "set":
        this.person.amend({
          options: request.options ?? {},
          ...(request.objective && { objective: request.objective }),
        });
        return "Changed.";
      case "approve":
        await this.person.approve();
        return this.goal.reason;
      case "reject":
        if (!request.note?.trim()) throw new GoalError("Give a note that tells the agent what to change.");
        await this.person.resume(request.note);
        return "Sent back with your note.";
    }
  }
}

function closingVerb(status: string | undefined): Request["verb"] {
  if (status === "complete") return "finish";
  if (status === "blocked") return "block";
  if (status === "cancelled") return "cancel";
  throw new GoalError("close needs a completionStatus (--status) of complete, blocked or cancelled.");
}

import type { Stop } from "../goal/causes";
import type { SnapshotId } from "../goal/evidence";
import type { Goal } from "../goal/goal";
import { redact } from "../goal/redact";
import type { Clock } from "../process/clock";
import type { ProjectFiles } from "../proof/project-files";
import type { Journal } from "../store/journal";
import { type EndServers, endAgentServers } from "./agent-servers";
import { AgentVerbs } from "./agent-verbs";
import { Authors, type ReadWorkSpans } from "./authors";
import { EventWriter } from "./event-writer";
import { Evidence } from "./evidence";
import type { Display, GoalRecord } from "./goal-record";
import { GoingBackVerbs } from "./going-back-verbs";
import { type AskInspector, inspect } from "./inspection";
import { Passes } from "./passes";
import { type AgentActedSince, PersonVerbs } from "./person-verbs";
import { answerRequest } from "./request-verbs";
import type { Reply, Request } from "./requests";
import { type AgentSandbox, matchSandbox } from "./sandboxed-agent";
import { SessionVerbs } from "./session-verbs";
import { Spending } from "./spending";
import { SteeringVerbs } from "./steering-verbs";
import { ToolCalls } from "./tool-calls";
import { WorkerVerbs } from "./worker-verbs";

/** What the engine needs from outside. It knows no agent, so whoever makes it supplies all that concerns one. */
export interface Services {
  env: NodeJS.ProcessEnv;
  clock: Clock;
  project(root: string, goalDir: string): ProjectFiles;
  /** The model that works on a goal that names none, if it is known. */
  defaultModel: string | null;
  askInspector: AskInspector;
  agentActedSince: AgentActedSince;
  agentWork: ReadWorkSpans;
  agentSandbox: AgentSandbox;
  endAgentServers: EndServers;
}

/** The verbs of one goal, and the only writer of its events. A host keeps one; with no host, each command makes one. */
export class Engine {
  readonly record: GoalRecord;
  readonly display: Display;
  readonly goal: Goal;
  readonly env: NodeJS.ProcessEnv;
  readonly clock: Clock;
  readonly defaultModel: string | null;
  readonly project: ProjectFiles;
  readonly authors: Authors;

  readonly person: PersonVerbs;
  readonly steering: SteeringVerbs;
  readonly goingBack: GoingBackVerbs;
  readonly session: SessionVerbs;
  readonly workers: WorkerVerbs;
  readonly passes: Passes;
  readonly calls: ToolCalls;
  readonly evidence: Evidence;
  readonly spending: Spending;
  readonly #agent: AgentVerbs;
  readonly #writer: EventWriter;

  constructor(journal: Journal, services: Services) {
    const writer = new EventWriter(journal, services.clock);
    this.#writer = writer;
    this.record = writer.record;
    this.display = writer.record;
    this.goal = writer.goal;
    this.env = services.env;
    this.clock = services.clock;
    this.defaultModel = services.defaultModel;
    this.project = services.project(this.goal.cwd, journal.dir);
    this.authors = new Authors(this.goal, this.project, services.agentWork);
    this.spending = new Spending(writer);
    this.evidence = new Evidence(writer, this.project, {
      authors: this.authors,
      inspect: (signal) => inspect(writer, this, services.askInspector, signal),
      matchSandbox: () => matchSandbox(writer, services.agentSandbox, services.env),
      endServers: () => endAgentServers(writer, this.authors, services.endAgentServers),
    });
    this.calls = new ToolCalls(writer, this.evidence, this.project);
    this.passes = new Passes(writer, this.evidence, this.calls);
    this.session = new SessionVerbs(writer, this.evidence);
    this.workers = new WorkerVerbs(writer);
    this.person = new PersonVerbs(writer, this.evidence, this.project, this.authors, services.agentActedSince);
    this.goingBack = new GoingBackVerbs(writer, this);
    this.steering = new SteeringVerbs(writer, this.person);
    this.#agent = new AgentVerbs(writer, this);
  }

  /** Answers a tool or `goalctl`. `turnFollows` says that somebody will see the turn end, and seal a claim then. */
  handle(request: Request, turnFollows: boolean): Promise<Reply> {
    const { record, person, steering, goingBack } = this;
    return answerRequest({ record, agent: this.#agent, person, steering, goingBack }, request, turnFollows);
  }

  /** Stops an active goal. One that has stopped already keeps its first reason. */
  stop(stop: Stop): void {
    this.#writer.stop(stop);
  }

  abortWork(): void {
    this.#writer.record.abortWork();
  }

  fail(error: unknown): void {
    this.#writer.fail(error);
  }

  /** Takes in what other processes have written, such as a pause from another terminal. */
  refresh(): void {
    this.#writer.decide(() => [], false);
  }

  /** A unified diff; by default, from the baseline to the files as they are now. */
  async diff(from?: SnapshotId | null, to?: SnapshotId | null): Promise<string> {
    const { evidence, completion, settings } = this.goal;
    const end = to ?? completion?.snapshot ?? (await this.project.snapshot());
    return redact(await this.project.diff(from ?? evidence.baseline?.snapshot ?? end, end, settings));
  }
}

import { isWithin, type Span, type TimedStep } from "../goal/authorship";
import type { SnapshotId } from "../goal/evidence";
import type { Goal } from "../goal/goal";
import { START_TIME_SLACK_MS } from "../process/processes";
import type { ProjectFiles } from "../proof/project-files";

/** When the agent could write in this session. Null if its transcript cannot be read. */
export type ReadWorkSpans = (sessionId: string) => Promise<Span[] | null>;

/** Tells the person's changes from the goal's. Where nothing shows that a change is the person's, it is the goal's. */
export class Authors {
  readonly #goal: Goal;
  readonly #project: ProjectFiles;
  readonly #agentWork: ReadWorkSpans;

  constructor(goal: Goal, project: ProjectFiles, agentWork: ReadWorkSpans) {
    this.#goal = goal;
    this.#project = project;
    this.#agentWork = agentWork;
  }

  /** The person's changes, oldest first. `now` is a snapshot of this moment, to include those since the goal stopped. */
  async personSteps(now?: SnapshotId): Promise<TimedStep[]> {
    const { rest, rests } = this.#goal.authorship;
    const latest = rest && now ? [{ from: rest.snapshot, to: now, since: rest.since, at: Date.now() }] : [];
    const resting = [...rests, ...latest];
    const atRest = resting.map(({ since, at }): Span => [since, at]);
    const { looks, ownWork } = this.#project.changeLog();
    const { watched, working } = await this.#readWork();
    const busy = [...working, ...ownWork];
    const steps: TimedStep[] = resting.filter(({ from, to }) => from !== to);
    for (const { at, from, to, times } of looks.filter((look) => !isWithin(atRest, look.at))) {
      const files = times.filter(([, time]) => isWithin(watched, time) && !isWithin(busy, time)).map(([path]) => path);
      if (files.length > 0)
        steps.push({ at, from, to: await this.#project.withFilesOf(from, { snapshot: to, files }) });
    }
    return steps.sort((a, b) => a.at - b.at);
  }

  /** The branches then and now, if somebody other than the agent has checked out another since. */
  async branchSwitchSince(time: number): Promise<{ was: string; now: string } | undefined> {
    const looks = this.#project.changeLog().looks.filter(({ branch }) => branch !== null);
    let was = (looks.findLast(({ at }) => at <= time) ?? looks[0])?.branch;
    const now = looks.at(-1)?.branch;
    if (!was || !now || was === now) return undefined;
    const { working } = await this.#readWork();
    for (const { at, branch, switchedAt } of looks)
      if (at > time && branch && isWithin(working, switchedAt)) was = branch;
    return was === now ? undefined : { was, now };
  }

  /** Whether a process that started at this time can be the agent's doing, for this goal. */
  async wasAgentWorkingAt(time: number): Promise<boolean> {
    if (time < this.#goal.times.createdAt) return false;
    const { watched, working } = await this.#readWork();
    const widened = working.map(([start, end]): Span => [start - START_TIME_SLACK_MS, end + START_TIME_SLACK_MS]);
    return !isWithin(watched, time) || isWithin(widened, time);
  }

  /** `watched` is when it is known what the agent did, and `working` is when it could write. */
  async #readWork(): Promise<{ watched: Span[]; working: Span[] }> {
    const { periods } = this.#goal.authorship;
    const sessions = new Map<string | null, Span[] | null>();
    for (const { sessionId } of periods)
      if (sessionId !== null && !sessions.has(sessionId)) sessions.set(sessionId, await this.#agentWork(sessionId));
    const watched = periods.flatMap(({ since, sessionId, byWorkers }, at): Span[] =>
      byWorkers || sessions.get(sessionId) ? [[since, periods[at + 1]?.since ?? Infinity]] : [],
    );
    const working = [...sessions].flatMap(([id, spans]) => {
      // What a session was running when the goal left it is not seen to end.
      const left = periods[periods.findLastIndex(({ sessionId }) => sessionId === id) + 1]?.since ?? Infinity;
      return (spans ?? []).map(([start, end]): Span => [start, Math.min(end, left)]);
    });
    return { watched, working };
  }
}
